package org.crossdock.engine.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.schema.ValueType.Kind;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.Task;
import org.crossdock.task.ValueRule;

/**
 * The rules that give a table's columns other values than the source's, and what they make of its shape.
 *
 * @param rules by column: first those of the source, and then those that are filled
 */
record ColumnValues(Table table, Map<String, ValueRule.Fixed> rules) {
    private static final int LONGEST_NAME = 64;
    private static final int ID_DIGITS = 19;
    private static final ValueType BIGINT = ValueType.of(Kind.INTEGER, Long.BYTES, 0);

    /** Leaves out each rule that does not suit the table, and adds a problem for it. */
    static ColumnValues of(Task task, Table table, List<Problem> problems) {
        Map<String, ValueRule.Fixed> rules = new LinkedHashMap<>();
        task.columns().stream()
                .filter(rule -> rule.value().isPresent() && rule.table().matches(table.name()))
                .filter(rule -> task.ruleFor(table.name(), rule.column()).orElseThrow() == rule)
                .sorted(Comparator.comparing(ColumnRule::adds).thenComparing(ColumnRule::column))
                .filter(rule -> rule.adds() || table.column(rule.column()).isPresent())
                .forEach(rule -> {
                    try {
                        ValueRule.Fixed value = rule.valueFor(table.name()).orElseThrow();
                        table.column(rule.column()).ifPresent(column -> requireSuited(table, column, value));
                        rules.put(rule.column(), value);
                    } catch (CrossdockException misfit) {
                        problems.addAll(misfit.problems());
                    }
                });
        return new ColumnValues(table, rules);
    }

    private static void requireSuited(Table table, Column column, ValueRule.Fixed rule) {
        ValueType type = column.type();
        boolean text = (type.kind() == Kind.TEXT || type.kind() == Kind.PADDED_TEXT)
                && type.labels().isEmpty();
        boolean whole = type.kind() == Kind.INTEGER || type.kind() == Kind.DECIMAL && type.scale() == 0;
        String cause = "";
        if (rule instanceof ValueRule.Constant) {
            cause = "A rule would add this column and fill it, but the source has it already.";
        } else if (column.filler() instanceof Filler.Computed) {
            cause = "The target computes this column, so no rule can map its values.";
        } else if (!text && !(whole && rule instanceof ValueRule.HighBits)) {
            cause = "A prefix or a suffix needs text, and a partition id whole numbers, but this is "
                    + column.declaration() + ".";
        }
        if (!cause.isEmpty()) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            table.name() + ", column " + column.name(),
                            cause,
                            "Correct the column rule, or narrow its pattern.")
                    .exception();
        }
    }

    /** The filled columns that are to join the unique indexes. */
    List<String> keyFills() {
        return fills().filter(name -> ((ValueRule.Constant) requireNonNull(rules.get(name))).key())
                .toList();
    }

    Stream<String> fills() {
        return rules.keySet().stream().filter(name -> rules.get(name) instanceof ValueRule.Constant);
    }

    /** With columns that hold the mapped values, and the filled ones last; the very same table if there is no rule. */
    Table widened() {
        return rules.isEmpty()
                ? table
                : table.withColumns(Stream.concat(
                                table.columns().stream().map(this::widened),
                                fills().map(name -> new Column(
                                        name,
                                        ValueType.of(Kind.TEXT, LONGEST_NAME, 0),
                                        "varchar(" + LONGEST_NAME + ")",
                                        false,
                                        Filler.NONE,
                                        "",
                                        "")))
                        .toList());
    }

    private Column widened(Column column) {
        ValueRule.Fixed rule = rules.get(column.name());
        int size = column.type().size();
        if (rule == null || size == 0) {
            return column;
        }
        if (column.type().kind() == Kind.INTEGER) {
            return column.withType(BIGINT, "bigint")
                    .withFiller(
                            column.filler() instanceof Filler.Serial serial
                                    ? new Filler.Serial(serial.sequence(), "", serial.options())
                                    : column.filler());
        }
        if (column.type().kind() == Kind.DECIMAL) {
            return size >= ID_DIGITS
                    ? column
                    : column.withType(ValueType.of(Kind.DECIMAL, ID_DIGITS, 0), "decimal(" + ID_DIGITS + ",0)");
        }
        int wider = rule instanceof ValueRule.Affix affix
                ? size + (affix.prefix() + affix.suffix()).length()
                : Math.max(size, ID_DIGITS);
        // What follows the length is a character set.
        return column.withType(
                ValueType.of(Kind.TEXT, wider, 0),
                column.declaration().replaceFirst("^[^)]*\\)?", "varchar(" + wider + ")"));
    }

    /** The table as its rows go into this one, whose key tells which filled columns help to identify a row. */
    Table into(Table receiver, List<Problem> problems) {
        Table widened = widened();
        if (rules.isEmpty()) {
            return widened;
        }
        List<Column> columns = new ArrayList<>(widened.columns());
        for (int i = 0; i < columns.size(); i++) {
            ValueRule.Fixed rule = rules.get(columns.get(i).name());
            Column to = receiver.columns().get(i);
            boolean integer = to.type().kind() == Kind.INTEGER;
            if (rule instanceof ValueRule.Constant fill
                    && (integer || to.type().kind() == Kind.DECIMAL)
                    && fill.text().matches("\\d{1,18}")) {
                columns.set(i, columns.get(i).withType(BIGINT, "bigint"));
            } else if (rule instanceof ValueRule.HighBits
                    && integer
                    && to.type().size() < Long.BYTES) {
                problems.add(new Problem(
                        Problem.Code.SCHEMA,
                        receiver.name() + ", column " + to.name(),
                        "It is too narrow for a partition id.",
                        "Make it a bigint."));
            }
        }
        return keyedBy(
                widened.withColumns(columns),
                fills().filter(receiver.key()::contains).toList());
    }

    /** The table with these columns at the end of each unique index that is on whole columns. */
    static Table keyedBy(Table table, List<String> more) {
        return more.isEmpty()
                ? table
                : table.withIndexes(table.indexes().stream()
                        .map(index -> index.kind() == Index.Kind.PLAIN || !index.portable()
                                ? index
                                : new Index(
                                        index.name(),
                                        index.kind(),
                                        Stream.concat(
                                                        index.parts().stream(),
                                                        more.stream().map(name -> new Index.Part(name, false)))
                                                .toList(),
                                        true,
                                        ""))
                        .toList());
    }
}
