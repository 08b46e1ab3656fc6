package org.crossdock.connector.mysql;

import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.source.SchemaChange;

/** Works out what an ALTER TABLE made of a table, by running its clauses on a temporary table of the earlier shape. */
final class Rehearsal {
    private static final int NO_RIGHT_TO_DATABASE = 1044;
    private static final String KEY = "crossdock_key";

    private final MyLink link;
    private final AlterTable alter;
    private final Table before;
    private final Scratch scratch;

    /**
     * A table after an ALTER TABLE.
     *
     * @param formerNames for each column that was there before, under its present name, the name that it had
     */
    record Outcome(Table shape, Map<String, String> formerNames, Map<String, byte[]> fills) {
        static Outcome unchanged(Table shape) {
            return new Outcome(
                    shape, shape.columns().stream().collect(Collectors.toMap(Column::name, Column::name)), Map.of());
        }

        Outcome with(Table other) {
            return new Outcome(other, formerNames, fills);
        }

        SchemaChange altered(int place) {
            return new SchemaChange.Altered(place, shape, formerNames, fills, "");
        }
    }

    private Rehearsal(MyLink link, AlterTable alter, Scratch scratch) {
        this.link = link;
        this.alter = alter;
        this.scratch = scratch;
        before = alter.table;
    }

    /**
     * @param strict whether a value that did not fit would have failed the change
     * @throws Unclear unless each value that the table kept is as it was, and each new column's value is known
     */
    static Outcome of(MyLink link, AlterTable alter, boolean sameEngine, boolean strict) {
        Table before = alter.table;
        if (alter.clauses.isEmpty()
                && alter.constraints.addsNone()
                && alter.options().equals(TableOptions.parse(before.options()))) {
            return Outcome.unchanged(before.moved(before.name(), alter.constraints.foreignKeys(before, name -> name)));
        }
        try (Scratch scratch = new Scratch(link, before.name().namespace(), sameEngine)) {
            return new Rehearsal(link, alter, scratch).run(strict);
        } catch (CrossdockException failure) {
            failure.throwIfRetriable();
            String said = Session.origin(failure)
                    .map(SQLException::getMessage)
                    .orElse(failure.first().cause());
            throw new Unclear(
                    MyLink.failedWith(failure, NO_RIGHT_TO_DATABASE)
                            ? "Crossdock may not try its ALTER TABLE out; grant CREATE TEMPORARY TABLES on "
                                    + before.name().namespace() + " to spare such copies"
                            : "the source refused a trial of its ALTER TABLE on a temporary table (" + said + ")");
        }
    }

    private Outcome run(boolean strict) {
        if (!alter.statement.hasEscapes()
                && before.columns().stream().anyMatch(column -> column.extras().matches("(?s).*\\(.*\\\\.*"))) {
            throw new Unclear("the server may have read its expressions anew under NO_BACKSLASH_ESCAPES");
        }
        TableOptions options = TableOptions.parse(before.options());
        scratch.create(
                Stream.of(
                                before.columns().stream().map(MyDdl.of(link)::column),
                                before.indexes().stream().map(alter.fullText::disguise),
                                // For another engine, MariaDB's checks of columns are listed as well.
                                before.checks().stream()
                                        .map(Check::definition)
                                        .filter(definition -> !definition.startsWith("`")))
                        .flatMap(definitions -> definitions),
                options);
        // No definition says what DROP DEFAULT leaves of a column that may be NULL.
        scratch.alter(
                alter.statement,
                describe().columns().stream()
                        .filter(column -> KeptValues.byDefault(column).equals("NULL")
                                && AlterTable.column(before, column.name())
                                        .filter(stored ->
                                                KeptValues.byDefault(stored).isEmpty())
                                        .isPresent())
                        .map(column -> "ALTER COLUMN " + SQL.quote(column.name()) + " DROP DEFAULT")
                        .toList());
        Table rebuilt = describe();
        scratch.alter(alter.statement, alter.clauses);
        scratch.alter(alter.statement, alter.constraints.missingIndexes(describe()));
        Table altered = describe();
        Map<String, String> formerNames = formerNames(altered);
        TableOptions later = alter.options().withTextOf(TableOptions.parse(altered.options()));
        Table shape = altered.moved(
                        before.name(),
                        alter.constraints.foreignKeys(altered, name -> alter.laterNames.getOrDefault(name, name)))
                .withColumns(asStored(
                        altered,
                        rebuilt,
                        before,
                        Table::columns,
                        column -> !alter.touched.contains(column.name()),
                        Column::name))
                .withIndexes(asStored(altered, rebuilt, before, Table::indexes, index -> true, Index::name))
                .withChecks(asStored(
                        altered.withChecks(alter.constraints.checks(altered, scratch.name.name())),
                        rebuilt,
                        before,
                        Table::checks,
                        check -> true,
                        Check::name))
                .withOptions(later.equals(options) ? before.options() : later.sql());
        new KeptValues(before, shape, formerNames, strict, alter.statement.padsChars()).require();
        return new Outcome(shape, formerNames, fills(shape, formerNames.keySet(), later));
    }

    private Table describe() {
        Table table = scratch.describe(before.name(), alter.options().partitioning());
        return table.withIndexes(alter.fullText.unmask(table.indexes()));
    }

    /** A definition does not always come back from the server word for word, so what did not change stays as it was stored. */
    private static <T> List<T> asStored(
            Table altered,
            Table rebuilt,
            Table stored,
            Function<Table, List<T>> parts,
            Predicate<T> untouched,
            Function<T, String> name) {
        return parts.apply(altered).stream()
                .map(part -> parts.apply(stored).stream()
                        .filter(old -> name.apply(old).equals(name.apply(part))
                                && untouched.test(part)
                                && parts.apply(rebuilt).contains(part))
                        .findFirst()
                        .orElse(part))
                .toList();
    }

    /** The server must have come to the columns that were read from the clauses. */
    private Map<String, String> formerNames(Table altered) {
        Set<String> expected = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        expected.addAll(alter.laterNames.values());
        expected.addAll(alter.added.keySet());
        List<String> names = altered.columns().stream().map(Column::name).toList();
        if (names.size() != alter.laterNames.size() + alter.added.size() || !expected.containsAll(names)) {
            throw Unclear.notUnderstood("the columns");
        }
        Map<String, String> formerNames = new HashMap<>();
        alter.laterNames.forEach((earlier, later) ->
                formerNames.put(AlterTable.column(altered, later).orElseThrow().name(), earlier));
        return formerNames;
    }

    /** Adds the new columns to a table of one row, which so gets what the real table's rows got. */
    private Map<String, byte[]> fills(Table shape, Set<String> kept, TableOptions options) {
        List<Column> fresh = shape.stored().stream()
                .filter(column -> !kept.contains(column.name()))
                .toList();
        if (fresh.isEmpty()) {
            return Map.of();
        }
        fresh.forEach(KeptValues::requireOneFill);
        // A session without explicit_defaults_for_timestamp treats a table's first TIMESTAMP in its own way.
        boolean timestampFirst = shape.columns().stream()
                .filter(column -> column.type().kind() == ValueType.Kind.INSTANT)
                .limit(1)
                .noneMatch(fresh::contains);
        scratch.create(
                Stream.of(KEY + (timestampFirst ? " timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP" : " int DEFAULT 0")
                        + " PRIMARY KEY"),
                options);
        scratch.addRow();
        scratch.alter(
                alter.statement,
                fresh.stream()
                        .map(column -> "ADD COLUMN " + alter.added.get(column.name()))
                        .toList());
        Table filled = scratch.describe(scratch.name, Partitioning.NONE);
        byte[] row = scratch.row(filled);
        Map<String, byte[]> fills = new HashMap<>();
        for (int i = 0; i < fresh.size(); i++) {
            Column column = fresh.get(i);
            Column tried = filled.columns().get(i + 1);
            if (!tried.type().equals(column.type())
                    || tried.nullable() != column.nullable()
                    || !KeptValues.byDefault(tried).equals(KeptValues.byDefault(column))) {
                throw Unclear.notUnderstood("the default of column " + column.name());
            }
            fills.put(column.name(), Rows.project(row, new int[] {i + 1}));
        }
        return fills;
    }
}
