package org.crossdock.connector.jdbc;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Formula;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;

/** What every designer does alike with another engine's table, and with clauses that all engines share. */
public final class Porting {
    /** The one extra of a foreign key that stands before its actions. */
    public static final String MATCH_FULL = " MATCH FULL";

    private Porting() {}

    /** The table in the given engine's columns, without what only its own engine understands. Its checks are still to be worded. */
    public static Table port(Table table, String engine, UnaryOperator<Column> convert) {
        List<String> omissions = new ArrayList<>(table.omissions());
        List<Column> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            Column ported = convert.apply(
                    column.filler() instanceof Filler.Expression ? column.withFiller(Filler.NONE) : column);
            if (!(column.filler() instanceof Filler.None) && ported.filler() instanceof Filler.None) {
                omissions.add("the default of column " + column.name());
            }
            columns.add(ported);
        }
        table.indexes().stream()
                .filter(index -> !index.portable())
                .forEach(index -> omissions.add("index " + index.name()));
        List<Index> indexes = table.indexes().stream()
                .filter(Index::portable)
                .map(index -> index.withDefinition(""))
                .toList();
        List<ForeignKey> keys = table.foreignKeys().stream()
                .map(key -> named(key, key.name(), ""))
                .toList();
        return new Table(
                table.name(),
                engine,
                columns,
                indexes,
                keys,
                table.checks(),
                Inheritance.NONE,
                "",
                table.comment(),
                omissions);
    }

    /** The table without the foreign keys that its new engine does not allow. */
    public static Table keepKeys(Table table, Predicate<ForeignKey> possible) {
        return table.moved(
                        table.name(),
                        table.foreignKeys().stream().filter(possible).toList())
                .omitting(table.foreignKeys().stream()
                        .filter(possible.negate())
                        .map(key ->
                                "foreign key " + key.name() + ", whose columns or actions the target does not allow"));
    }

    /** The table with those of its checks that can be said in its new engine, in the given words. */
    public static Table keepChecks(
            Table table, Predicate<Formula> possible, BiFunction<String, Formula, String> clause) {
        List<Check> kept = new ArrayList<>();
        List<String> omissions = new ArrayList<>();
        for (Check check : table.checks()) {
            check.formula()
                    .filter(possible)
                    .ifPresentOrElse(
                            formula -> kept.add(
                                    new Check(check.name(), clause.apply(check.name(), formula), check.formula())),
                            () -> omissions.add(
                                    "check " + check.name() + ", which the target cannot have with the same meaning"));
        }
        return table.withChecks(kept).omitting(omissions.stream());
    }

    /**
     * A check's clause.
     *
     * @param widening what follows an operand so that no arithmetic on it overflows
     */
    public static String check(Dialect dialect, String name, Formula formula, String widening) {
        return "CONSTRAINT " + dialect.quote(name) + " CHECK (" + sql(dialect, formula, widening) + ")";
    }

    static String sql(Dialect dialect, Formula formula, String widening) {
        List<String> operands = formula.operands().stream()
                .map(operand -> sql(dialect, operand, widening))
                .toList();
        String text = formula.text();
        return switch (formula.form()) {
            case COLUMN -> dialect.quote(text);
            case PLAIN -> text;
            case QUOTED -> dialect.literal(text);
            case PREFIX -> "(" + text + " " + operands.get(0) + ")";
            case POSTFIX -> "(" + operands.get(0) + " " + text + ")";
            case INFIX -> "(" + String.join(" " + text + " ", operands) + ")";
            case ARITHMETIC -> "(" + String.join(widening + " " + text + " ", operands) + ")";
            case IN -> "(" + operands.get(0) + " IN (" + String.join(", ", operands.subList(1, operands.size())) + "))";
            case FUNCTION -> text + "(" + operands.get(0) + ")";
        };
    }

    public static ForeignKey named(ForeignKey key, String name, String extras) {
        return new ForeignKey(
                name, key.columns(), key.parent(), key.parentColumns(), key.onUpdate(), key.onDelete(), extras);
    }

    public static String parts(Dialect dialect, Index index) {
        return index.parts().stream()
                .map(part -> dialect.quote(part.column())
                        + (part.descending() && index.kind() != Index.Kind.PRIMARY ? " DESC" : ""))
                .collect(joining(", ", "(", ")"));
    }

    public static String foreignKey(Dialect dialect, ForeignKey key) {
        String match = key.extras().startsWith(MATCH_FULL) ? MATCH_FULL : "";
        return "CONSTRAINT " + dialect.quote(key.name()) + " FOREIGN KEY (" + dialect.quote(key.columns())
                + ") REFERENCES " + dialect.quote(key.parent()) + " (" + dialect.quote(key.parentColumns()) + ")"
                + match
                + action(" ON UPDATE ", key.onUpdate()) + action(" ON DELETE ", key.onDelete())
                + key.extras().substring(match.length());
    }

    private static String action(String event, ForeignKey.Action action) {
        return action == ForeignKey.Action.NO_ACTION ? "" : event + action.sql();
    }

    /** A problem for each name of the table that the server would cut or refuse, and each that it would take for another. */
    public static List<Problem> checkNames(
            Table table, Predicate<String> fits, UnaryOperator<String> folded, String limit) {
        List<Problem> problems = new ArrayList<>();
        Stream.concat(
                        Stream.of(table.name().namespace(), table.name().name()),
                        table.columns().stream().map(Column::name))
                .filter(fits.negate())
                .forEach(name -> problems.add(new Problem(
                        Problem.Code.SCHEMA,
                        table.name().toString(),
                        "The name \"" + name + "\" does not fit the target, which allows " + limit + ".",
                        "Give it another with a route or a column rule.")));
        Set<String> seen = new HashSet<>();
        table.columns().stream()
                .filter(column -> !seen.add(folded.apply(column.name())))
                .forEach(column -> problems.add(new Problem(
                        Problem.Code.SCHEMA,
                        table.name().toString(),
                        "Two columns would both be called \"" + column.name() + "\".",
                        "Rename one with a column rule.")));
        if (table.name().namespace().equals(SqlStateStore.SCHEMA)) {
            problems.add(new Problem(
                    Problem.Code.SCHEMA,
                    table.name().toString(),
                    "Crossdock keeps its own state in that namespace.",
                    "Route the table elsewhere."));
        }
        return problems;
    }
}
