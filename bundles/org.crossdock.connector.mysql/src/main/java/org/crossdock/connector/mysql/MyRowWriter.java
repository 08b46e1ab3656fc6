package org.crossdock.connector.mysql;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.connector.jdbc.RowLiterals;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.Sessions;
import org.crossdock.connector.jdbc.SqlRowWriter;
import org.crossdock.connector.jdbc.SqlStateStore;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.TableMapping;

/** Inserts by LOAD DATA where the server allows it, and else by INSERTs of many rows. Any warning is a refusal. */
final class MyRowWriter extends SqlRowWriter {
    /** Gap locks would make the writers of one table wait for each other. */
    static final String NO_GAP_LOCKS = "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED";

    private static final Pattern ROW = Pattern.compile("(?s).*\\brow (\\d+).*", Pattern.CASE_INSENSITIVE);
    private static final Pattern COLUMN = Pattern.compile("(?s).*olumn (?:`.*`\\.)?['`](.*?)['`].*");

    /** Deprecations, and statements that are unsafe for a log that we do not write as statements. */
    private static final Set<Integer> HARMLESS = Set.of(1287, 1592, 1681, 3778);

    /** Said of a literal in a column's own character set, which is kept and compared byte for byte all the same. */
    private static final Pattern NOT_IN_UNICODE = Pattern.compile("Invalid (?!utf)\\w+ character string: .*");

    private static final int MOST_WARNINGS = 65_535;
    private static final int SMALLEST_LOAD = 20;
    private static final int ROWS_PER_SCAN = 500;
    private static final int LEAST_SCAN = 3;

    private final Wire wire;
    private final boolean mayLoad;
    private final long largestPacket;

    MyRowWriter(MyLink link, SqlStateStore state, Lease lease) {
        super(link.open(), link.dialect(), state, lease);
        session.execute(NO_GAP_LOCKS);
        setForeignKeysAct(false);
        // In MySQL it takes an administrator.
        session.denials("SET max_error_count = " + MOST_WARNINGS);
        mayLoad = session.test("SELECT @@local_infile");
        largestPacket = Long.parseLong(session.text("SELECT @@max_allowed_packet"));
        wire = session.call(Wire::new);
    }

    @Override
    protected boolean prefersBulk(TableMapping table, int count) {
        return mayLoad && count >= SMALLEST_LOAD && LoadData.suits(table);
    }

    @Override
    protected Loader loader(TableMapping table, RowFormat format) {
        LoadData load = new LoadData(table);
        String statement = load.statement();
        return (rows, count) -> {
            load.encode(rows, data);
            return checked(
                    table,
                    () -> Rows.split(rows, count, table.source().stored().size()),
                    connection -> wire.load(statement, data));
        };
    }

    @Override
    protected long run(TableMapping table, Bytes sql, List<byte[]> rows) {
        if (sql.length() + 8 > largestPacket) {
            // The server would hang up, which looks like an outage.
            throw new Problem(
                            Problem.Code.SERVER_SETTING,
                            table.target().name().toString(),
                            "A statement of " + sql.length() + " bytes exceeds the target's max_allowed_packet.",
                            "Raise max_allowed_packet on the target, and run the task again.")
                    .exception();
        }
        return checked(table, () -> rows, connection -> wire.execute(sql));
    }

    private long checked(TableMapping table, Supplier<List<byte[]>> rows, Session.Call<Wire.Done> statement) {
        Wire.Done done;
        try {
            done = session.call(statement);
        } catch (CrossdockException failure) {
            if (!failure.is(Problem.Code.SERVER)
                    || !isAboutValue(Session.origin(failure).orElseThrow())) {
                throw failure;
            }
            throw refusal(
                    table, rows.get(), Sessions.sentence(Session.origin(failure).orElseThrow()));
        }
        if (done.warnings() > 0) {
            requireHarmless(done.warnings(), table, rows.get());
        }
        return done.rows();
    }

    private void requireHarmless(int warnings, TableMapping table, List<byte[]> rows) {
        List<Map.Entry<Integer, String>> listed =
                session.query(warning -> Map.entry(warning.getInt(2), warning.getString(3)), "SHOW WARNINGS");
        for (Map.Entry<Integer, String> warning : listed) {
            if (!HARMLESS.contains(warning.getKey())
                    && !NOT_IN_UNICODE.matcher(warning.getValue()).matches()) {
                throw refusal(table, rows, warning.getValue() + ".");
            }
        }
        if (listed.size() < warnings && !rows.isEmpty()) {
            throw new Problem(
                            Problem.Code.SERVER_SETTING,
                            table.target().name().toString(),
                            "The target gave " + warnings + " warnings and lists " + listed.size()
                                    + ", so it may have changed a value.",
                            "Raise max_error_count on the target, and run the task again.")
                    .fixedBy("SET GLOBAL max_error_count = " + MOST_WARNINGS)
                    .exception();
        }
    }

    private static boolean isAboutValue(SQLException error) {
        return String.valueOf(error.getSQLState()).matches("(2[23]|01).*")
                || ROW.matcher(String.valueOf(error.getMessage())).matches();
    }

    private CrossdockException refusal(TableMapping table, List<byte[]> rows, String said) {
        int count = rows.size();
        Matcher place = ROW.matcher(said);
        int number = place.matches() ? Integer.parseInt(place.group(1)) - 1 : count == 1 ? 0 : count;
        if (number < 0 || number >= count) {
            return UnfitValue.problem(table.source().name().toString(), "The target cannot take a row: " + said)
                    .exception();
        }
        Matcher column = COLUMN.matcher(said);
        return new RowLiterals(dialect, table)
                .refused(rows.get(number), column.matches() ? Optional.of(column.group(1)) : Optional.empty(), said);
    }

    /** Each statement may read the whole table. So one counts the copies of many rows, and one deletes those of which none is to stay. */
    @Override
    protected long deleteCopies(TableMapping table, List<byte[]> rows) {
        Map<ByteBuffer, Long> unwanted = SameRows.copies(rows);
        List<byte[]> distinct =
                unwanted.keySet().stream().map(ByteBuffer::array).toList();
        SameRows same = new SameRows(dialect, table);
        long deleted = 0;
        for (int first = 0; first < distinct.size(); first += ROWS_PER_SCAN) {
            List<byte[]> some = distinct.subList(first, Math.min(distinct.size(), first + ROWS_PER_SCAN));
            long[] copies = some.size() < LEAST_SCAN ? new long[some.size()] : numbers(same.count(some), some.size());
            List<byte[]> last = new ArrayList<>();
            for (int i = 0; i < some.size(); i++) {
                byte[] row = some.get(i);
                long count = requireNonNull(unwanted.get(ByteBuffer.wrap(row)));
                if (copies[i] == count) {
                    last.add(row);
                } else {
                    deleted += run(table, same.delete(List.of(row)).put(" LIMIT " + count), List.of(row));
                }
            }
            deleted += last.isEmpty() ? 0 : run(table, same.delete(last), List.of());
        }
        return deleted;
    }

    /** The one row of a query, which may hold bytes that are no text. */
    private long[] numbers(Bytes query, int count) {
        return session.call(connection -> wire.numbers(query, count));
    }

    @Override
    protected void requireNoTriggers(TableName table) {
        // Cascades fire none in MySQL, and a target table with one of its own is refused.
    }

    @Override
    protected void setForeignKeysAct(boolean act) {
        session.execute("SET foreign_key_checks = " + (act ? 1 : 0));
    }
}
