package org.crossdock.connector.jdbc;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.target.Claim;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Write;

/** Writes one shard's rows into a merged table, keeps the ledger in the same transaction, and touches no other shard's. */
final class ShardRows {
    private static final Pattern DUPLICATE = Pattern.compile("Duplicate entry|duplicate key value");
    private static final String REMEDY =
            "Change or delete one of the two where it comes from, use copy-again (Copy Table Again) for its shard, and run the task again."
                    + " If the shards' keys overlap throughout, start anew with a column rule that keeps them apart.";

    private final SqlRowWriter writer;
    private final Session session;
    private final StateStore state;
    private final Ledger ledger;

    /** Without the claim, so that the writer takes it as any other. */
    private final TableMapping table;

    ShardRows(SqlRowWriter writer, StateStore state, TableMapping claimed) {
        this.writer = writer;
        this.state = state;
        session = writer.session;
        ledger = new Ledger(writer.dialect.printable(), claimed.claim().orElseThrow());
        table = claimed.with(Optional.empty());
    }

    RowSink loading(RowSink plain) {
        int width = table.source().stored().size();
        return (batch, count) -> {
            List<byte[]> rows = Rows.split(batch, count, width);
            guarded(rows, true, () -> {
                claim(rows);
                plain.accept(batch, count);
            });
        };
    }

    void apply(Write write) {
        if (write instanceof Write.Insert insert) {
            SqlRowWriter.slices(insert.rows(), ledger.claim().takesUnclaimed() ? this::insertOverOwn : this::insert);
        } else if (write instanceof Write.Upsert upsert) {
            SqlRowWriter.slices(upsert.rows(), this::upsert);
        } else if (write instanceof Write.DeleteKeys delete) {
            SqlRowWriter.slices(delete.keys(), this::delete);
        } else if (write instanceof Write.Patch patch) {
            SqlRowWriter.slices(
                    patch.rows(), rows -> requireNoRival(table.keyPlaces(), Ledger.keys(table, rows), false));
            guarded(patch.rows(), false, () -> writer.apply(table, patch));
        } else if (write instanceof Write.UpdateRow update) {
            List<byte[]> former = List.of(update.key());
            requireNoRival(table.keyPlaces(), former, false);
            guarded(List.of(update.row()), false, () -> {
                writer.apply(table, update);
                writer.apply(ledger.mapping(table), new Write.DeleteKeys(former));
                claim(List.of(update.row()));
            });
        } else if (write instanceof Write.DeleteAll) {
            ledger.removal().forEach(session::execute);
        } else {
            throw new IllegalArgumentException("A shard has a key and no cascades: " + write);
        }
    }

    private void claim(List<byte[]> rows) {
        writer.apply(ledger.mapping(table), new Write.Insert(ledger.entries(Ledger.keys(table, rows))));
    }

    private void insert(List<byte[]> rows) {
        guarded(rows, true, () -> {
            claim(rows);
            writer.apply(table, new Write.Insert(rows));
        });
    }

    /** Beside unclaimed rows no insert comes as an upsert, though an event rule may have kept the shard's own row. */
    private void insertOverOwn(List<byte[]> rows) {
        new Ledger(ledger.dialect(), ledger.claim().takingUnclaimed(false))
                .deletion(table, Ledger.keys(table, rows))
                .forEach(session::execute);
        insert(rows);
    }

    /** The server's own upsert would overwrite whichever row has the key. */
    private void upsert(List<byte[]> rows) {
        List<byte[]> keys = Ledger.keys(table, rows);
        if (Long.parseLong(session.text("SELECT count(*) " + ledger.entriesOf(table, keys))) == rows.size()) {
            writer.apply(table, new Write.Upsert(rows));
        } else {
            delete(keys);
            insert(rows);
        }
    }

    private void delete(List<byte[]> keys) {
        ledger.deletion(table, keys).forEach(session::execute);
    }

    /**
     * The target's unique indexes refuse a collision, and this finds out whose row it was. That may be in this very transaction.
     *
     * @param fresh whether the rows are new, so that an unclaimed one with the same values cannot be one of them
     */
    private void guarded(List<byte[]> rows, boolean fresh, Runnable write) {
        session.execute("SAVEPOINT shard");
        try {
            write.run();
        } catch (CrossdockException failure) {
            if (!failure.first().retriable()) {
                undo();
                uniques()
                        .forEach(places -> SqlRowWriter.slices(
                                rows.stream()
                                        .map(row -> Rows.project(row, places))
                                        .filter(Rows::isWhole)
                                        .toList(),
                                values -> requireNoRival(places, values, fresh)));
            }
            throw asCollision(failure);
        }
        session.execute("RELEASE SAVEPOINT shard");
    }

    /** The other row may have gone since the server refused this one. */
    private static CrossdockException asCollision(CrossdockException failure) {
        Problem problem = failure.first();
        return DUPLICATE.matcher(problem.cause()).find()
                ? new Problem(Problem.Code.COLLISION, problem.subject(), problem.cause(), REMEDY).exception(failure)
                : failure;
    }

    private void undo() {
        try {
            session.execute("ROLLBACK TO SAVEPOINT shard");
        } catch (CrossdockException gone) {
            // The writer has ended the transaction, to name the row that was refused.
            session.execute("ROLLBACK");
        }
    }

    /** Where the columns of the key and of each other unique index stand in a row. */
    private Stream<int[]> uniques() {
        return Stream.concat(
                Stream.of(table.keyPlaces()),
                table.target().indexes().stream()
                        .filter(index -> index.kind() != Index.Kind.PLAIN && index.portable())
                        .map(index -> table.target().places(index.columns()))
                        .filter(places -> Arrays.stream(places).allMatch(place -> place >= 0)));
    }

    private void requireNoRival(int[] places, List<byte[]> values, boolean unclaimedToo) {
        TableMapping columns = table.narrowed(places);
        Function<List<byte[]>, List<String>> rivals = some -> session.texts("SELECT " + Ledger.SHARD.name() + " FROM "
                + ledger.dialect().quote(table.target().name()) + " LEFT JOIN " + ledger.name() + " ON " + ledger.join()
                + " WHERE " + ledger.among(columns, some) + " AND COALESCE(NOT " + ledger.isOurs() + ", " + unclaimedToo
                + ") LIMIT 1");
        if (rivals.apply(values).isEmpty()) {
            return;
        }
        List<byte[]> suspects = values;
        while (suspects.size() > 1) {
            List<byte[]> half = suspects.subList(0, suspects.size() / 2);
            suspects = rivals.apply(half).isEmpty() ? suspects.subList(half.size(), suspects.size()) : half;
        }
        throw collision(
                columns,
                suspects.get(0),
                rivals.apply(suspects).stream().findAny().orElse(""));
    }

    private CrossdockException collision(TableMapping columns, byte[] values, String rival) {
        Map<String, String> names = state.read(Claim.NAMES);
        List<Index.Part> parts = columns.source().columns().stream()
                .map(column -> new Index.Part(column.name(), false))
                .toList();
        Table keyed = columns.source()
                .withColumns(columns.source().columns().stream()
                        .map(column -> column.withNullable(false))
                        .toList())
                .withIndexes(List.of(new Index("", Index.Kind.PRIMARY, parts, true, "")));
        return new Problem(
                        Problem.Code.COLLISION,
                        table.target().name() + ", " + ValueText.identify(keyed, values),
                        "A row of shard "
                                + names.get(Claim.NAMES + ledger.claim().shard()) + " collides with "
                                + (rival.isEmpty()
                                        ? "one that the task did not bring"
                                        : "one of shard " + names.get(Claim.NAMES + rival))
                                + ". Nothing was overwritten.",
                        REMEDY)
                .exception();
    }
}
