package org.crossdock.connector.jdbc;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.target.Claim;
import org.crossdock.spi.target.TableMapping;

/** The SQL for one shard's part of a ledger. */
record Ledger(Dialect dialect, Claim claim) {
    /** Its columns have names that no merged table has, so that a join of the two needs no prefixes. */
    static final Column SHARD = new Column(
            "crossdock_shard",
            ValueType.of(ValueType.Kind.INTEGER, Long.BYTES, 0),
            "bigint",
            false,
            Filler.NONE,
            "",
            "");

    static String keyColumn(int place) {
        return "crossdock_key_" + (place + 1);
    }

    /** For rows that {@link #entries} made of the table's. */
    TableMapping mapping(TableMapping table) {
        TableMapping keys = table.keys();
        List<Column> columns = keys.target().columns();
        Stream<Column> named =
                IntStream.range(0, columns.size()).mapToObj(i -> columns.get(i).withName(keyColumn(i)));
        return new TableMapping(
                keys.source().withColumns(withShard(keys.source().columns().stream())),
                keys.target().moved(claim.ledger(), List.of()).withOptions("").withColumns(withShard(named)),
                true);
    }

    static List<Column> withShard(Stream<Column> key) {
        return Stream.concat(key, Stream.of(SHARD)).toList();
    }

    static List<byte[]> keys(TableMapping table, List<byte[]> rows) {
        int[] places = table.keyPlaces();
        return rows.stream().map(row -> Rows.project(row, places)).toList();
    }

    List<byte[]> entries(List<byte[]> keys) {
        return keys.stream()
                .map(key -> {
                    Bytes entry = new Bytes(key.length + Integer.BYTES + Long.BYTES).put(key);
                    Rows.putLong(entry, claim.shard());
                    return entry.toArray();
                })
                .toList();
    }

    String name() {
        return dialect.quote(claim.ledger());
    }

    String isOurs() {
        return SHARD.name() + " = " + claim.shard();
    }

    /** The condition that pairs a row of the merged table with its entry. */
    String join() {
        return IntStream.range(0, claim.key().size())
                .mapToObj(i -> keyColumn(i) + " = " + dialect.quote(claim.key().get(i)))
                .collect(joining(" AND "));
    }

    /** The condition that the row has an entry, which meets a further one. */
    String lists(String further) {
        return "EXISTS (SELECT 1 FROM " + name() + " WHERE " + join() + " AND " + further + ")";
    }

    String own() {
        return claim.takesUnclaimed() ? "NOT " + lists("NOT " + isOurs()) : lists(isOurs());
    }

    /** Deletes the shard's rows with these keys, and then their entries. */
    List<String> deletion(TableMapping table, List<byte[]> keys) {
        return List.of(
                "DELETE FROM " + dialect.quote(claim.table()) + " WHERE " + among(table.keys(), keys) + " AND " + own(),
                "DELETE " + entriesOf(table, keys));
    }

    /** From FROM on, the shard's entries for these keys. */
    String entriesOf(TableMapping table, List<byte[]> keys) {
        return "FROM " + name() + " WHERE " + among(mapping(table).keys(), keys) + " AND " + isOurs();
    }

    /** It leaves unclaimed rows, which may be any shard's. */
    List<String> removal() {
        return List.of(
                "DELETE FROM " + dialect.quote(claim.table()) + " WHERE " + lists(isOurs()),
                "DELETE FROM " + name() + " WHERE " + isOurs());
    }

    String among(TableMapping columns, List<byte[]> values) {
        Bytes sql = new Bytes();
        new RowLiterals(dialect, columns).among(columns.target().name(), values, sql);
        return sql.toString();
    }
}
