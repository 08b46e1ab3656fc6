package org.crossdock.task.formats.write;

import org.crossdock.task.file.Fragment;

/** A pattern of tables. */
public record Tables(Names namespace, Names name) {
    public static final Tables ALL = in(Names.ALL);

    public static Tables in(Names namespace) {
        return new Tables(namespace, Names.ALL);
    }

    /** False only if no table can be in both. */
    public boolean mayOverlap(Tables other) {
        return namespace.mayOverlap(other.namespace) && name.mayOverlap(other.name);
    }

    /** The start of a rule for them. */
    public Fragment.Keys rule() {
        return Fragment.Keys.NONE.with("table", toString());
    }

    /** @param to each half {@link Names#ALL} to keep it, or else a literal */
    public Fragment.Keys routeTo(Tables to) {
        return Fragment.Keys.NONE.with("from", toString()).with("to", to.toString());
    }

    @Override
    public String toString() {
        return namespace.half() + "." + name.half();
    }
}
