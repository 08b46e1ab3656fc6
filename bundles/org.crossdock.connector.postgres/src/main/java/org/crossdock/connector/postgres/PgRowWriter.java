package org.crossdock.connector.postgres;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.crossdock.connector.jdbc.RowLiterals;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlRowWriter;
import org.crossdock.connector.jdbc.SqlStateStore;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.TableMapping;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Inserts by COPY, one for each batch, so that the batch is at hand to name a row that the server refuses. */
final class PgRowWriter extends SqlRowWriter {
    static final String VALUES = " OVERRIDING SYSTEM VALUE VALUES ";

    private static final Pattern CULPRIT =
            Pattern.compile("COPY .*?, line (\\d+)(?:, column (.*?)(?:: \".*)?)?$", Pattern.MULTILINE);
    private static final int MESSAGE_BYTES = 60 << 10;

    PgRowWriter(Session session, SqlStateStore state, Lease lease) {
        super(session, SQL, state, lease);
        // Counting rows runs beside the index builds.
        session.execute("SET max_parallel_workers_per_gather = 0");
        // The checks let a user without the right through only where there is nothing to silence.
        session.denials("SET session_replication_role = replica");
    }

    static boolean maySilenceTriggers(Session session) {
        return session.denials("SELECT set_config('session_replication_role', 'replica', true)")
                .isEmpty();
    }

    @Override
    protected boolean prefersBulk(TableMapping table, int count) {
        return true;
    }

    @Override
    protected String rowsOf(Table table) {
        return SQL.only(table);
    }

    @Override
    protected Loader loader(TableMapping table, RowFormat format) {
        String sql = "COPY " + SQL.quote(table.target().name()) + " ("
                + SQL.columnList(table.target().stored()) + ") FROM STDIN";
        Loader loader = format == RowFormat.NATIVE
                ? (rows, count) -> copy(sql, true, rows)
                : encoding(sql, new CopyEncoder(table));
        return (rows, count) -> {
            try {
                return loader.load(rows, count);
            } catch (CrossdockException failure) {
                throw blame(table, format, rows, failure);
            }
        };
    }

    private Loader encoding(String sql, CopyEncoder encoder) {
        return (rows, count) -> {
            encoder.encode(rows, data);
            return copy(sql, encoder.isBinary(), data);
        };
    }

    private long copy(String sql, boolean binary, Bytes content) {
        return session.call(connection -> {
            CopyIn copy =
                    connection.unwrap(PGConnection.class).getCopyAPI().copyIn(binary ? sql + " (FORMAT binary)" : sql);
            if (binary) {
                copy.writeToCopy(PgBinary.COPY_HEADER, 0, PgBinary.COPY_HEADER.length);
            }
            // Small messages let the server work on one while the next travels.
            for (int at = 0; at < content.length(); at += MESSAGE_BYTES) {
                copy.writeToCopy(content.array(), at, Math.min(MESSAGE_BYTES, content.length() - at));
            }
            if (binary) {
                copy.writeToCopy(PgBinary.COPY_TRAILER, 0, PgBinary.COPY_TRAILER.length);
            }
            return copy.endCopy();
        });
    }

    private static CrossdockException blame(
            TableMapping table, RowFormat format, Bytes rows, CrossdockException failure) {
        Optional<ServerErrorMessage> refusal = refusal(failure);
        if (refusal.isEmpty()) {
            return failure;
        }
        String said = refusal.get().getMessage() + "."
                + (refusal.get().getDetail() == null ? "" : " " + refusal.get().getDetail());
        Matcher culprit = CULPRIT.matcher(String.valueOf(refusal.get().getWhere()));
        if (format == RowFormat.NATIVE || !culprit.find()) {
            return UnfitValue.problem(table.source().name().toString(), "The target cannot take a row: " + said)
                    .exception(failure);
        }

        int line = Integer.parseInt(culprit.group(1));
        byte[] row = Rows.split(rows, line, table.source().stored().size()).get(line - 1);
        return new RowLiterals(SQL, table)
                .refused(
                        row,
                        Optional.ofNullable(culprit.group(2))
                                .or(() -> Optional.ofNullable(refusal.get().getColumn())),
                        said);
    }

    /** The server's message, if it is about a value or a constraint. */
    private static Optional<ServerErrorMessage> refusal(CrossdockException failure) {
        return Session.origin(failure)
                .filter(error -> error instanceof PSQLException
                        && String.valueOf(error.getSQLState()).matches("2[23].*"))
                .map(error -> ((PSQLException) error).getServerErrorMessage());
    }

    @Override
    protected String valuesClause() {
        return VALUES;
    }

    @Override
    protected void putRows(TableMapping table, List<byte[]> rows, Bytes sql) {
        ColumnArrays.of(table)
                .ifPresentOrElse(
                        arrays -> arrays.write(rows, sql.put(" OVERRIDING SYSTEM VALUE SELECT * FROM unnest")),
                        () -> super.putRows(table, rows, sql));
    }

    @Override
    protected void putAmong(TableMapping keys, List<byte[]> rows, Bytes sql) {
        ColumnArrays.among(keys, rows, sql);
    }

    @Override
    protected long run(TableMapping table, Bytes sql, List<byte[]> rows) {
        try {
            return session.execute(sql.toString());
        } catch (CrossdockException failure) {
            if (refusal(failure).isPresent() && !rows.isEmpty() && rows.stream().allMatch(Rows::isWhole)) {
                // Only COPY tells the row and the column, so let it fail on the same rows. This is never committed.
                session.execute("ROLLBACK; BEGIN");
                data.clear();
                if (!table.source().key().isEmpty()) {
                    delete(
                            table,
                            rows.stream()
                                    .map(row -> Rows.project(row, table.keyPlaces()))
                                    .toList());
                }
                loader(table, RowFormat.VALUES).load(Rows.join(rows), rows.size());
            }
            throw failure;
        }
    }

    /** A plain UPDATE costs the server a third less than ON CONFLICT, and most rows are there. */
    @Override
    protected void upsert(TableMapping table, List<byte[]> rows) {
        List<String> key = names(table.keys());
        if (key.containsAll(names(table)) || ColumnArrays.of(table).isEmpty()) {
            super.upsert(table, rows);
        } else if (update(table, key, rows, true) < rows.size()) {
            insert(table, rows, SQL.onDuplicate(key, List.of()));
        }
    }

    /** One statement for all the rows that leave out the same values. */
    @Override
    protected long patch(TableMapping table, List<byte[]> rows) {
        Map<BitSet, List<byte[]>> alike = rows.stream().collect(Collectors.groupingBy(PgRowWriter::given));
        List<String> key = names(table.keys());
        long found = 0;
        for (Map.Entry<BitSet, List<byte[]>> group : alike.entrySet()) {
            int[] places = group.getKey().stream().toArray();
            TableMapping given = table.narrowed(places);
            found += key.containsAll(names(given)) || group.getValue().size() == 1
                    ? super.patch(table, group.getValue())
                    : update(
                            given,
                            key,
                            group.getValue().stream()
                                    .map(row -> Rows.project(row, places))
                                    .toList(),
                            false);
        }
        return found;
    }

    /** @param whole whether the mapping has all of its table's columns */
    private long update(TableMapping table, List<String> key, List<byte[]> rows, boolean whole) {
        List<Column> columns = table.target().stored();
        List<String> others =
                names(table).stream().filter(name -> !key.contains(name)).toList();
        Bytes sql =
                new Bytes().put("UPDATE " + rowsOf(table.target()) + " t SET " + pairs(others, "", ", ") + " FROM ");
        ColumnArrays.of(table).ifPresentOrElse(arrays -> arrays.writeUncounted(rows, sql.put("unnest")), () -> {
            new RowLiterals(SQL, table)
                    .list(rows, sql.put(SQL.rowList(table.target().name(), columns)));
            sql.put(')');
        });
        return run(
                table,
                sql.put(" v (" + SQL.columnList(columns) + ") WHERE " + pairs(key, "t.", " AND ")),
                whole ? rows : List.of());
    }

    private static List<String> names(TableMapping table) {
        return table.target().stored().stream().map(Column::name).toList();
    }

    private static BitSet given(byte[] row) {
        BitSet given = new BitSet();
        Cursor value = new Cursor(row);
        for (int place = 0; value.hasNext(); place++) {
            given.set(place, !value.next().isAbsent());
        }
        return given;
    }

    private static String pairs(List<String> columns, String prefix, String separator) {
        return columns.stream()
                .map(SQL::quote)
                .map(name -> prefix + name + " = v." + name)
                .collect(joining(separator));
    }

    /** Rows are matched by their text, in one pass: some types have no equality, and others one that is too lenient. */
    @Override
    protected long deleteCopies(TableMapping table, List<byte[]> rows) {
        return session.execute(deletionOfCopies(table, rows));
    }

    static String deletionOfCopies(TableMapping table, List<byte[]> rows) {
        List<Column> columns = table.target().stored();
        String typed = IntStream.range(0, columns.size())
                .mapToObj(i -> "column" + (i + 1) + "::" + columns.get(i).declaration())
                .collect(joining(", "));
        String stored =
                columns.stream().map(column -> "t." + SQL.quote(column.name())).collect(joining(", "));
        Bytes values = new Bytes();
        new RowLiterals(SQL, table).list(rows, values);
        return """
                WITH gone AS (SELECT ROW(%s)::text COLLATE "C" AS image, count(*) AS copies FROM (VALUES %s) v GROUP BY 1),
                found AS (SELECT t.tableoid AS part, t.ctid AS place, copies, row_number() OVER (PARTITION BY image) AS copy
                          FROM %s t JOIN gone ON ROW(%s)::text COLLATE "C" = image)
                DELETE FROM %3$s t USING found WHERE t.tableoid = found.part AND t.ctid = found.place AND found.copy <= found.copies""".formatted(typed, values, SQL.only(table.target()), stored);
    }

    @Override
    protected void requireNoTriggers(TableName table) {
        CrossdockException.throwIfAny(session.query(
                row -> new Problem(
                        Problem.Code.SCHEMA,
                        row.getString(1),
                        "Its trigger " + row.getString(2)
                                + " would fire while the target repeats a cascade of the source.",
                        "Run ALTER TABLE " + row.getString(1) + " DISABLE TRIGGER " + row.getString(2)
                                + " until the migration is over, and run the task again."),
                """
                WITH RECURSIVE reached(oid) AS (SELECT %s::oid UNION SELECT conrelid FROM pg_constraint JOIN reached ON confrelid = reached.oid
                                                WHERE confdeltype NOT IN ('a', 'r') OR confupdtype NOT IN ('a', 'r'))
                SELECT tgrelid::regclass, quote_ident(tgname) FROM pg_trigger JOIN reached ON tgrelid = reached.oid
                WHERE NOT tgisinternal AND tgenabled = 'O'""".formatted(SQL.regclass(table))));
    }

    @Override
    protected void setForeignKeysAct(boolean act) {
        session.execute("SET session_replication_role = " + (act ? "origin" : "replica"));
    }
}
