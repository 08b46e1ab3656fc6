package org.crossdock.connector.redis;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.crossdock.connector.redis.ExpiringNames.Reach;

/** What one command has to do with expiries: which it gives, and what it builds on that may have run out. */
final class Expiries {
    private static final int FIELD_AND_VALUE = 2;

    /** They do the same whatever the keys that they write held before. */
    private static final Set<String> BLIND = Set.of("DEL", "UNLINK", "HDEL", "MSET", "RESTORE", "RENAME");

    private final List<byte[]> words;
    private final List<byte[]> written;
    private final String name;

    Expiries(Step step) {
        words = step.words();
        written = step.written();
        name = Resp.name(words.get(0));
    }

    /** The keys whose values or expiries it changes in part. */
    List<byte[]> keysBuiltOn() {
        boolean sets = name.equals("SET") || name.equals("MSETEX");
        return BLIND.contains(name) || sets && !has("KEEPTTL") ? List.of() : written;
    }

    /** The same for the fields of its one key. */
    List<byte[]> fieldsBuiltOn() {
        return switch (name) {
            case "HINCRBY", "HINCRBYFLOAT" -> words.subList(2, 3);
            case "HPEXPIREAT", "HPERSIST" -> fields(1);
            case "HSETEX" -> has("KEEPTTL") ? fields(FIELD_AND_VALUE) : List.of();
            default -> List.of();
        };
    }

    /** Adds the names that it gives an expiry. The source has turned every relative time into an absolute one. */
    void addTo(ExpiringNames names) {
        switch (name) {
            case "RENAME", "COPY" -> names.add(words.get(2), names.reach(words.get(1)));
            case "RESTORE" ->
                names.add(words.get(1), Reach.of(Long.parseLong(Resp.text(words.get(2))), words.get(3)[0]));
            case "PEXPIREAT" -> names.add(words.get(1), Reach.KEY);
            case "HPEXPIREAT" -> names.add(words.get(1), Reach.FIELDS);
            case "HSETEX" -> names.add(words.get(1), has("PXAT") ? Reach.FIELDS : Reach.NOTHING);
            default -> {
                // There is no telling what the command of a module does.
                if (has("PXAT") || name.contains(".")) {
                    written.forEach(key -> names.add(key, Reach.KEY));
                }
            }
        }
    }

    private List<byte[]> fields(int width) {
        int count = Steps.find(words, 2, "FIELDS") + 1;
        return IntStream.range(0, Steps.number(words.get(count)))
                .mapToObj(field -> words.get(count + 1 + field * width))
                .toList();
    }

    /** A value of the same text passes too, which costs no more than a needless guard. */
    private boolean has(String option) {
        return Steps.find(words, 2, option) >= 0;
    }
}
