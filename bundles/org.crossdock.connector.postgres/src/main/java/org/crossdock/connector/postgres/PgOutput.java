package org.crossdock.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.crossdock.connector.jdbc.LogEvents;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeSink;

/** Decodes the messages of pgoutput, version 1. Partitions come under their own names, and count as their root. */
final class PgOutput {

    private final PgLink link;
    private final List<Table> tables;
    private final Map<TableName, Integer> numbers = new HashMap<>();
    private final Map<Integer, Relation> relations = new HashMap<>();
    private final Bytes row = new Bytes();
    private boolean inTransaction;

    /** The end of a transaction, and its time in microseconds since 2000. */
    record Commit(long end, long micros) {}

    /**
     * A table as the log has it.
     *
     * @param logged for each stored column, where it stands in the log's tuples
     * @param identity which of the log's columns an old key holds
     */
    private record Relation(int number, Table table, List<Column> columns, int[] logged, BitSet identity) {}

    PgOutput(PgLink link, List<Table> tables) {
        this.link = link;
        this.tables = tables;
        tables.forEach(table -> numbers.put(table.name(), numbers.size()));
    }

    boolean inTransaction() {
        return inTransaction;
    }

    Optional<Commit> decode(ByteBuffer message, ChangeSink sink) {
        char type = (char) message.get();
        switch (type) {
            case 'B' -> inTransaction = true;
            case 'C' -> {
                inTransaction = false;
                message.position(message.position() + 1 + Long.BYTES);
                return Optional.of(new Commit(message.getLong(), message.getLong()));
            }
            case 'R' -> relation(message);
            case 'I', 'U', 'D' -> {
                Relation relation = requireNonNull(relations.get(message.getInt()));
                sink.change(relation.number(), change(type, relation, message));
            }
            case 'T' -> truncate(message, sink);
            case 'O', 'Y' -> {
                // Origins and the names of types change no row.
            }
            default -> throw LogEvents.unsupported("The log", "It holds a message of the unknown type " + type + ".");
        }
        return Optional.empty();
    }

    private void relation(ByteBuffer message) {
        int oid = message.getInt();
        TableName name = new TableName(text(message), text(message));
        int number = Optional.ofNullable(numbers.get(name))
                .or(() -> rootOf(oid).map(numbers::get))
                .orElseThrow(() -> LogEvents.unsupported(
                        name.toString(), "The table was renamed, or is a partition that is gone."));
        Table table = tables.get(number);
        message.get();
        List<String> names = new ArrayList<>();
        List<String> types = new ArrayList<>();
        BitSet identity = new BitSet();
        for (int left = message.getShort(); left > 0; left--) {
            identity.set(names.size(), (message.get() & 1) != 0);
            names.add(text(message));
            types.add("(" + Integer.toUnsignedString(message.getInt()) + "::oid, " + message.getInt() + ", "
                    + types.size() + ")");
        }
        List<Column> columns = table.stored();
        int[] logged =
                columns.stream().map(Column::name).mapToInt(names::indexOf).toArray();
        // A domain is declared as its base type, so the log's type says nothing about it.
        List<String> declared =
                link.control.texts("SELECT CASE WHEN typtype <> 'd' THEN format_type(t.oid, modifier) END FROM (VALUES "
                        + String.join(", ", types)
                        + ") v(id, modifier, place) LEFT JOIN pg_type t ON t.oid = id ORDER BY place");
        if (names.size() != logged.length
                || IntStream.range(0, logged.length)
                        .anyMatch(i -> logged[i] < 0
                                || !Set.of("", columns.get(i).declaration()).contains(declared.get(logged[i])))) {
            throw LogEvents.unsupported(
                    table.name().toString(),
                    "Its columns were changed on the source, and schema changes are not carried over.");
        }
        if (!Arrays.stream(
                        table.key().isEmpty()
                                ? IntStream.range(0, logged.length).toArray()
                                : table.places(table.key()))
                .allMatch(place -> identity.get(logged[place]))) {
            identity.clear();
        }
        relations.put(oid, new Relation(number, table, columns, logged, identity));
    }

    private Optional<TableName> rootOf(int oid) {
        return link
                .control
                .query(
                        found -> new TableName(found.getString(1), found.getString(2)),
                        "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = pg_partition_root("
                                + Integer.toUnsignedString(oid) + "::oid)")
                .stream()
                .findFirst();
    }

    private Change change(char type, Relation relation, ByteBuffer message) {
        byte image = message.get();
        if (type == 'I') {
            return new Change.Insert(tuple(relation, message, false));
        }
        if (relation.identity().isEmpty()) {
            throw LogEvents.unsupported(
                    relation.table().name().toString(), "Its replica identity no longer identifies its rows.");
        }
        byte[] first = tuple(relation, message, image == 'K');
        if (type == 'D') {
            return new Change.Delete(first, false);
        }
        if (image == 'N') {
            // With no old key sent, the key has not changed.
            return new Change.Update(first, first, false);
        }
        message.get();
        return new Change.Update(first, tuple(relation, message, false), false);
    }

    private byte[] tuple(Relation relation, ByteBuffer message, boolean keyOnly) {
        int[] starts = new int[message.getShort()];
        for (int i = 0; i < starts.length; i++) {
            starts[i] = message.position();
            if (message.get() == 't') {
                int length = message.getInt();
                message.position(message.position() + length);
            }
        }
        row.clear();
        for (int place = 0; place < relation.logged().length; place++) {
            int at = starts[relation.logged()[place]];
            if (message.get(at) == 'u' || keyOnly && !relation.identity().get(relation.logged()[place])) {
                row.putInt(Rows.ABSENT);
            } else if (message.get(at) == 'n') {
                row.putInt(Rows.NULL);
            } else {
                int from = at + 1 + Integer.BYTES;
                try {
                    ValueText.parse(
                            relation.columns().get(place).type(),
                            message.array(),
                            from,
                            from + message.getInt(at + 1),
                            row);
                } catch (UnfitValue unfit) {
                    throw unfit.at(
                            relation.table(), row.toArray(), relation.columns().get(place));
                }
            }
        }
        return row.toArray();
    }

    private void truncate(ByteBuffer message, ChangeSink sink) {
        int count = message.getInt();
        message.get();
        Map<Integer, Integer> parts = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
            parts.merge(requireNonNull(relations.get(message.getInt())).number(), 1, Integer::sum);
        }
        parts.forEach((number, truncated) -> {
            Table table = tables.get(number);
            if (PgCatalog.isPartitioned(table)
                    && link.control.test("SELECT count(*) <> " + truncated + " FROM pg_partition_tree("
                            + SQL.regclass(table.name()) + ") WHERE isleaf")) {
                throw LogEvents.unsupported(
                        table.name().toString(),
                        "Some of its partitions were truncated, and the log does not say which rows they held.");
            }
            sink.change(number, new Change.Truncate());
        });
    }

    private static String text(ByteBuffer message) {
        int start = message.position();
        int length = 0;
        while (message.get() != 0) {
            length++;
        }
        return new String(message.array(), start, length, UTF_8);
    }
}
