package org.crossdock.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;

/**
 * What the catalog said of a table at one time. The log shows no DDL, so what happened is worked out from two of these.
 *
 * @param membership changes with the table's row in the publication and with the publication's own options; 0 unless all its changes are published
 * @param digest changes with anything that the table's description shows; empty while its shape is not the catalog's
 * @param aligned whether every partition has its columns in the table's order
 * @param columns by their numbers, with the dropped ones
 * @param earliest the columns at a time that the log has passed; older than the others while the shape is ahead of the log
 * @param parts the table and its partitions
 * @param constraints the object id of each index, check and foreign key, by a letter for its kind and its name
 */
record PgMemo(
        long oid,
        long membership,
        String digest,
        boolean aligned,
        List<Attribute> columns,
        List<Attribute> earliest,
        List<Part> parts,
        Map<String, Long> constraints) {
    private static final String VERSION = "1";

    enum Role {
        PLAIN,
        GENERATED,
        DROPPED
    }

    /**
     * A column.
     *
     * @param version changes when it is altered in any way
     * @param filler the object id of its default, which is made anew when its type is set; or 0
     * @param length that of its type, which only a rewrite can change
     * @param labels those of the enum types in it, each as an id that changes with its name
     * @param missing what rows that are older than the column hold, until the table is rewritten
     */
    record Attribute(
            int number,
            String name,
            Role role,
            long version,
            long filler,
            long type,
            int modifier,
            int length,
            List<String> labels,
            Optional<String> missing) {
        boolean isLive() {
            return role != Role.DROPPED;
        }

        Attribute with(List<String> otherLabels, Optional<String> otherMissing) {
            return new Attribute(
                    number, name, role, version, filler, type, modifier, length, otherLabels, otherMissing);
        }

        private static Attribute parse(String[] fields) {
            return new Attribute(
                    Integer.parseInt(fields[0]),
                    fromHex(fields[1]),
                    Role.valueOf(fields[2]),
                    Long.parseLong(fields[3]),
                    Long.parseLong(fields[4]),
                    Long.parseLong(fields[5]),
                    Integer.parseInt(fields[6]),
                    Integer.parseInt(fields[7]),
                    fields[8].isEmpty() ? List.of() : List.of(fields[8].split(",", -1)),
                    fields[9].isEmpty() ? Optional.empty() : Optional.of(fromHex(fields[9].substring(1))));
        }

        private String text() {
            return join(
                    ":",
                    number,
                    toHex(name),
                    role,
                    version,
                    filler,
                    type,
                    modifier,
                    length,
                    String.join(",", labels),
                    missing.map(value -> "x" + toHex(value)).orElse(""));
        }
    }

    /**
     * A table or a partition.
     *
     * @param link changes when it is attached again
     * @param file changes on a rewrite, but also on VACUUM FULL and TRUNCATE; 0 if it holds no rows itself
     * @param logged whether all its rows came while it was a partition
     */
    record Part(long oid, long link, long file, boolean logged) {
        private static Part parse(String[] fields) {
            return new Part(
                    Long.parseLong(fields[0]),
                    Long.parseLong(fields[1]),
                    Long.parseLong(fields[2]),
                    Boolean.parseBoolean(fields[3]));
        }
    }

    /** {@link PgSurveyor} has the server write the same text. */
    static PgMemo parse(String text) {
        String[] fields = text.split("\\|", -1);
        if (!fields[0].equals(VERSION)) {
            throw new Problem(
                            Problem.Code.STATE_MISMATCH,
                            "The task's state",
                            "Another version of Crossdock wrote it.",
                            "Run the task with that version, or reset it.")
                    .exception();
        }
        List<Attribute> columns = items(fields[5]).map(Attribute::parse).toList();
        return new PgMemo(
                Long.parseLong(fields[1]),
                Long.parseLong(fields[2]),
                fields[3],
                Boolean.parseBoolean(fields[4]),
                columns,
                fields[6].isEmpty()
                        ? columns
                        : items(fields[6]).map(Attribute::parse).toList(),
                items(fields[7]).map(Part::parse).toList(),
                items(fields[8]).collect(Collectors.toMap(item -> fromHex(item[0]), item -> Long.parseLong(item[1]))));
    }

    String text() {
        return join(
                "|",
                VERSION,
                oid,
                membership,
                digest,
                aligned,
                columns.stream().map(Attribute::text).collect(joining(" ")),
                isAhead() ? earliest.stream().map(Attribute::text).collect(joining(" ")) : "",
                parts.stream()
                        .map(part -> join(":", part.oid, part.link, part.file, part.logged))
                        .collect(joining(" ")),
                new TreeMap<>(constraints)
                        .entrySet().stream()
                                .map(entry -> toHex(entry.getKey()) + ":" + entry.getValue())
                                .collect(joining(" ")));
    }

    boolean isAhead() {
        return !earliest.equals(columns);
    }

    PgMemo withoutDigest() {
        return new PgMemo(oid, membership, "", aligned, columns, earliest, parts, constraints);
    }

    PgMemo withParts(List<Part> others) {
        return new PgMemo(oid, membership, digest, aligned, columns, earliest, others, constraints);
    }

    Stream<Attribute> live() {
        return columns.stream().filter(Attribute::isLive);
    }

    List<Integer> numbers() {
        return live().map(Attribute::number).toList();
    }

    /** A column's number is never given out again. */
    Attribute column(int number) {
        return columns.get(number - 1);
    }

    List<Part> leaves() {
        return parts.stream().filter(part -> part.file != 0).toList();
    }

    List<Part> partsSince(PgMemo earlier) {
        Set<Long> known = earlier.parts.stream().map(Part::oid).collect(Collectors.toSet());
        return parts.stream().filter(part -> !known.contains(part.oid)).toList();
    }

    /** How many of the files that an earlier memo names are still the table's. */
    long filesKeptSince(PgMemo earlier) {
        Set<Long> files = parts.stream().map(Part::file).collect(Collectors.toSet());
        return earlier.leaves().stream()
                .filter(part -> files.contains(part.file))
                .count();
    }

    /** How rows or values came or went since an earlier memo with no word in the log and no change of a column, as a clause. */
    Optional<String> unloggedSince(PgMemo earlier) {
        Map<Long, Long> links = parts.stream().collect(Collectors.toMap(Part::oid, Part::link));
        if (!earlier.parts.stream().allMatch(part -> Long.valueOf(part.link).equals(links.get(part.oid)))) {
            return Optional.of("one of its partitions was detached or dropped");
        }
        if (!partsSince(earlier).stream().allMatch(Part::logged)) {
            return Optional.of("a partition with rows was attached to it");
        }
        return earlier.live()
                .filter(was -> column(was.number).type == was.type
                        && !column(was.number).labels.containsAll(was.labels))
                .map(was -> "a label of its column " + was.name + " was renamed")
                .findFirst();
    }

    boolean continues(PgMemo earlier) {
        return oid == earlier.oid
                && numbers().equals(earlier.numbers())
                && filesKeptSince(earlier) == earlier.leaves().size()
                && unloggedSince(earlier).isEmpty();
    }

    private static Stream<String[]> items(String list) {
        return list.isEmpty() ? Stream.empty() : Stream.of(list.split(" ", -1)).map(item -> item.split(":", -1));
    }

    private static String join(String separator, Object... fields) {
        return Stream.of(fields).map(String::valueOf).collect(joining(separator));
    }

    private static String toHex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }

    private static String fromHex(String hex) {
        return new String(HexFormat.of().parseHex(hex), UTF_8);
    }
}
