package org.crossdock.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.spi.Marks;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Claim;
import org.crossdock.spi.target.StateStore;

/**
 * What is stored about a table that shards share.
 *
 * @param design what it was last given
 * @param shards the {@link #digest} of the shards that the design is for
 * @param members the ids of those shards
 * @param outsiders why it cannot take some that wait for a copy, by their ids
 * @param formerNames for each column that its last change kept, the name that it had
 * @param fills the value that its rows got in each column that was added
 * @param course of that change; any but as designed means that the design has yet to be fitted to the table
 */
public record Merge(
        Table design,
        List<String> key,
        String shards,
        List<Long> members,
        Map<String, String> outsiders,
        Map<String, String> formerNames,
        Map<String, String> fills,
        PendingChange.Course course) {
    private static final String PREFIX = "merge/";
    private static final String RELEASE = "release/";

    public TableName table() {
        return design.name();
    }

    public Merge isFor(String digest) {
        return new Merge(design, key, digest, members, outsiders, formerNames, fills, course);
    }

    private static String hash(String... parts) {
        return HexFormat.of()
                .toHexDigits(UUID.nameUUIDFromBytes(String.join("\0", parts).getBytes(UTF_8))
                        .getLeastSignificantBits());
    }

    static String label(TableName table) {
        return hash(table.namespace(), table.name());
    }

    public static TableName ledger(String task, TableName table) {
        return new TableName(Marks.TABLE.namespace(), "ledger_" + hash(task, label(table)));
    }

    public static Claim claim(String task, TableState table, List<String> key) {
        return new Claim(
                table.target(),
                key,
                ledger(task, table.target()),
                table.shard().orElseThrow().id(),
                table.owner() == TableState.Owner.SHARED);
    }

    /** Differs once a shard has come, gone, changed its shape or been released. */
    public static String digest(Stream<TableState> shards) {
        return hash(shards.map(
                        table -> table.shard().map(shard -> shard.id() + " " + shard.released() + " " + shard.steps())
                                + " " + table.shape().withInheritance(Inheritance.NONE))
                .sorted()
                .toArray(String[]::new));
    }

    public static Map<TableName, Merge> readAll(StateStore store) {
        return readAll(store.read(PREFIX));
    }

    public static Map<TableName, Merge> readAll(Map<String, String> stored) {
        return Entries.under(stored, PREFIX)
                .map(in -> new Merge(
                        Shapes.read(in.at("design")),
                        in.texts("key"),
                        in.text("shards"),
                        in.texts("members").stream().map(Long::valueOf).toList(),
                        in.map("outsiders"),
                        in.map("former-names"),
                        in.map("fills"),
                        PendingChange.Course.valueOf(in.text("course"))))
                .collect(Collectors.toMap(Merge::table, merge -> merge));
    }

    public Map<String, String> entry() {
        Fields out = new Fields()
                .withTexts("key", key)
                .with("shards", shards)
                .withTexts("members", members.stream().map(String::valueOf).toList())
                .withMap("outsiders", outsiders)
                .withMap("former-names", formerNames)
                .withMap("fills", fills)
                .with("course", course);
        Shapes.write(out.at("design"), design);
        return Map.of(PREFIX + label(table()), out.toString());
    }

    /** The entries of the merged tables in a change's outcome, marked with the course that the change took. */
    public static Map<String, String> after(PendingChange change) {
        Map<String, String> entries = new HashMap<>();
        readAll(change.outcome().entries())
                .values()
                .forEach(was -> entries.putAll(new Merge(
                                was.design,
                                was.key,
                                was.shards,
                                was.members,
                                was.outsiders,
                                was.formerNames,
                                was.fills,
                                change.course())
                        .entry()));
        return entries;
    }

    /** Asks the runner, on whichever machine, to release a shard. */
    public static void postRelease(StateStore store, Shard shard) {
        store.post(releaseKey(shard), "");
    }

    public static String releaseKey(Shard shard) {
        return RELEASE + shard.id();
    }

    public static Set<String> releaseKeys(StateStore store) {
        return store.read(RELEASE).keySet();
    }
}
