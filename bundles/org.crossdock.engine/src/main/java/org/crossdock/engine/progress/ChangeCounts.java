package org.crossdock.engine.progress;

/** Streamed changes, by kind. */
public record ChangeCounts(long inserts, long updates, long deletes, long ddl) {
    public static final ChangeCounts NONE = new ChangeCounts(0, 0, 0, 0);

    public ChangeCounts plus(ChangeCounts other) {
        return new ChangeCounts(
                inserts + other.inserts, updates + other.updates, deletes + other.deletes, ddl + other.ddl);
    }

    public long total() {
        return inserts + updates + deletes + ddl;
    }
}
