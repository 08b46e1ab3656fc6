package org.crossdock.connector.mysql;

import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Names;
import org.crossdock.connector.jdbc.Porting;
import org.crossdock.connector.mysql.SqlText.Token;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.target.Alteration;

/** The statements that give a target table its later design. One of them does all that may rebuild the table. */
final class TableEdits {
    /** The server renames such a constraint with its table. */
    private static final Pattern GIVEN_BY_SERVER = Pattern.compile("(?s).*_(ibfk|chk)_\\d+");

    private final Table found;
    private final Table before;
    private final Table after;
    private final boolean mariaDb;
    private final TableOptions earlier;
    private final TableOptions later;
    private final ColumnEdits columns;
    private final Names constraintNames = new Names(MyDialect.NAME_LENGTH);
    private final List<String> clauses = new ArrayList<>();
    private final List<Index> lateIndexes = new ArrayList<>();

    /** @param takenNames of the checks and foreign keys of the database's other tables */
    TableEdits(Alteration alteration, MyDdl ddl, boolean mariaDb, List<String> takenNames) {
        found = alteration.found();
        before = alteration.before();
        after = alteration.after();
        this.mariaDb = mariaDb;
        earlier = TableOptions.parse(ddl.options(before));
        later = TableOptions.parse(ddl.options(after));
        columns = new ColumnEdits(alteration, ddl);
        takenNames.forEach(this::claim);
    }

    List<String> statements(Links links) {
        // No statement may drop and add one foreign key, and a column cannot be retyped or copied under a new name
        // while it is in one.
        Difference<ForeignKey> keys = Difference.of(
                found.foreignKeys(),
                before.foreignKeys(),
                after.foreignKeys(),
                ForeignKey::name,
                (one, other) ->
                        one.columns().equals(other.columns()) && one.parent().equals(other.parent()),
                (one, other) -> Porting.named(one, other.name(), one.extras()).equals(other)
                        && isSameName(one.name(), other.name())
                        && one.columns().stream()
                                .allMatch(column -> column.equals(columns.laterNames.get(column))
                                        && !columns.retyped.contains(column)));
        keys.staying().forEach(key -> claim(key.name()));
        clauses.addAll(columns.clauses);
        editIndexes(keys);
        editChecks();
        clauses.addAll(earlier.clausesTo(later));
        List<String> finishing = new ArrayList<>(columns.finishing);
        if (columns.tradesNames()) {
            // The statement must not run twice, so it leaves a mark by which a resumed run knows that it did.
            clauses.removeIf(clause -> clause.startsWith("COMMENT="));
            clauses.add("COMMENT='crossdock is renaming its columns'");
            finishing.add((before.comment().equals(after.comment()) ? TableOptions.parse(found.options()) : later)
                    .settings()
                    .getOrDefault("COMMENT", "COMMENT=''"));
        }
        Partitioning parts = later.partitioning();
        Optional<String> partitions = earlier.partitioning()
                .stepTo(parts)
                .filter(clause -> TableOptions.parse(found.options())
                        .partitioning()
                        .names()
                        .equals(earlier.partitioning().names()));
        String partitioning = partitions.isPresent() || earlier.partitioning().equals(parts)
                ? ""
                : parts.sql().isEmpty() ? "REMOVE PARTITIONING" : parts.sql();
        return Stream.of(
                        links.drop(found, keys.dropped(), columns),
                        alter(List.of((String.join(", ", clauses) + " " + partitioning).strip())),
                        alter(finishing),
                        alter(partitions.stream().toList()),
                        MyDdl.addIndexes(found, lateIndexes),
                        links.add(
                                after,
                                keys.added().stream()
                                        .map(key -> Porting.named(key, claim(key.name()), key.extras()))
                                        .toList()))
                .flatMap(List::stream)
                .toList();
    }

    private List<String> alter(List<String> parts) {
        String all = String.join(", ", parts);
        return all.isEmpty() ? List.of() : List.of("ALTER TABLE " + SQL.quote(found.name()) + " " + all);
    }

    private String claim(String constraint) {
        return constraintNames.claim("", found.name().name(), constraint);
    }

    private static boolean isSameName(String one, String other) {
        return one.equals(other) || Stream.of(one, other).allMatch(GIVEN_BY_SERVER.asMatchPredicate());
    }

    private void editIndexes(Difference<ForeignKey> keys) {
        Difference<Index> indexes = Difference.of(
                found.indexes(),
                before.indexes(),
                after.indexes(),
                Index::name,
                (one, other) -> !one.columns().isEmpty()
                        && one.columns().equals(other.columns())
                        && SqlText.tokens(MyDdl.index(one))
                                .get(0)
                                .is(SqlText.tokens(MyDdl.index(other)).get(0).text()),
                (one, other) -> gist(one, column -> columns.laterNames.getOrDefault(column, ""))
                                .equals(gist(other, column -> column))
                        && (!hasExpression(one) || gist(one, column -> column).equals(gist(other, column -> column))));
        Names names = new Names(MyDialect.NAME_LENGTH);
        List<Index> dropped = new ArrayList<>(indexes.dropped());
        List<List<String>> covered = new ArrayList<>();
        Map<Index, String> renamed = new LinkedHashMap<>();
        for (Index index : indexes.staying()) {
            Optional<Index> design = Optional.ofNullable(indexes.designs().get(index));
            // The server made it for that foreign key alone.
            if (design.isEmpty()
                    && keys.dropped().stream()
                            .anyMatch(key -> key.name().equals(index.name())
                                    && key.columns().equals(index.columns()))) {
                dropped.add(index);
                continue;
            }
            covered.add(index.columns());
            design.map(indexes.successors()::get)
                    .map(Index::name)
                    .filter(name -> !name.equals(design.orElseThrow().name()))
                    .ifPresentOrElse(name -> renamed.put(index, name), () -> names.claim("", "", index.name()));
        }
        dropped.forEach(index -> clauses.add("DROP INDEX " + SQL.quote(index.name())));
        renamed.forEach((index, name) -> clauses.add("RENAME INDEX " + SQL.quote(index.name()) + " TO "
                + SQL.quote(names.claim("", found.name().name(), name))));
        boolean hasFullText = false;
        for (Index index : indexes.added()) {
            String name = names.claim("", found.name().name(), index.name());
            String definition = MyDdl.withName(MyDdl.index(index), index.name(), name);
            covered.add(index.columns());
            if (hasFullText && definition.startsWith("FULLTEXT")) {
                lateIndexes.add(index.withName(name).withDefinition(definition));
            } else {
                clauses.add("ADD " + definition);
                hasFullText |= definition.startsWith("FULLTEXT");
            }
        }
        // PostgreSQL lets go of an index that a foreign key needs here.
        for (ForeignKey key : keys.staying()) {
            if (covered.stream().noneMatch(parts -> Collections.indexOfSubList(parts, key.columns()) == 0)) {
                clauses.add("ADD KEY " + SQL.quote(names.claim("", found.name().name(), key.name())) + " ("
                        + SQL.quote(key.columns()) + ")");
                covered.add(key.columns());
            }
        }
    }

    /** The server renames a column within an index, but not within an expression. */
    private static boolean hasExpression(Index index) {
        return SqlText.tokens(MyDdl.index(index)).stream()
                .anyMatch(token -> token.kind() == SqlText.Kind.NAME && token.depth() > 1);
    }

    /** An index's definition without its name, and with other names for its columns. */
    private static List<String> gist(Index index, UnaryOperator<String> column) {
        List<Token> tokens = SqlText.tokens(MyDdl.index(index));
        return tokens.stream()
                .filter(token -> token.kind() != SqlText.Kind.NAME || token.depth() > 0)
                .map(token -> token.kind() == SqlText.Kind.NAME ? column.apply(token.text()) : token.text())
                .toList();
    }

    private void editChecks() {
        Difference<Check> checks = Difference.of(
                found.checks(),
                before.checks(),
                after.checks(),
                Check::name,
                (one, other) -> gist(one).equals(gist(other)),
                (one, other) -> isSameName(one.name(), other.name())
                        && MyDdl.withName(one.definition(), one.name(), other.name())
                                .equals(other.definition())
                        && SqlText.tokens(one.definition()).stream()
                                .filter(token -> token.kind() == SqlText.Kind.NAME && token.depth() > 0)
                                .allMatch(token -> token.text().equals(columns.laterNames.get(token.text()))));
        checks.staying().forEach(check -> claim(check.name()));
        checks.dropped()
                .forEach(
                        check -> clauses.add((mariaDb ? "DROP CONSTRAINT " : "DROP CHECK ") + SQL.quote(check.name())));
        checks.added()
                .forEach(check ->
                        clauses.add("ADD " + MyDdl.withName(check.definition(), check.name(), claim(check.name()))));
    }

    /** A check's condition, without the parentheses and character sets that the server adds and removes as it likes. */
    private static List<String> gist(Check check) {
        return SqlText.tokens(check.definition()).stream()
                .filter(token -> token.depth() > 0 && !token.is("(") && !token.is(")"))
                .filter(token ->
                        token.kind() != SqlText.Kind.WORD || !token.text().startsWith("_"))
                .map(token -> token.text().toLowerCase(Locale.ROOT))
                .toList();
    }
}
