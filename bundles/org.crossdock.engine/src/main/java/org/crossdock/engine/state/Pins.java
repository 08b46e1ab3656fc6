package org.crossdock.engine.state;

import java.util.List;
import java.util.Optional;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.task.ValueRule;

/**
 * A route, column rules and row filters for one table, which go before those of the task's file.
 *
 * @param rules the first for a column decides; their patterns do not count, and their values are fixed
 * @param copied the condition of its copy, in place of that under {@code copy.tables}; an empty text for none
 * @param formerName what it was called when its target was chosen, if it has been renamed
 */
public record Pins(
        Optional<TableName> target,
        List<ColumnRule> rules,
        List<String> conditions,
        Optional<String> copied,
        Optional<TableName> formerName) {
    public static final Pins NONE =
            new Pins(Optional.empty(), List.of(), List.of(), Optional.empty(), Optional.empty());

    /** For a table that is copied whole, whatever {@code copy.tables} says. */
    public static final Pins WHOLE =
            new Pins(Optional.empty(), List.of(), List.of(), Optional.of(""), Optional.empty());

    private static final TablePattern ANY = TablePattern.parse("*.*");

    /** What the task of its source says of a table. */
    public static Pins of(Task task, TableName table) {
        return new Pins(
                Optional.of(task.route(table)),
                task.columns().stream()
                        .filter(rule -> rule.table().matches(table))
                        .map(rule -> rule.giving(rule.valueFor(table).map(ValueRule.class::cast)))
                        .toList(),
                task.rules().conditionsFor(table),
                Optional.of(task.copy().conditionFor(table).orElse("")),
                Optional.empty());
    }

    /** With another target and other column rules. */
    public Pins placed(TableName table, List<ColumnRule> columns) {
        return new Pins(Optional.of(table), columns, conditions, copied, formerName);
    }

    public static ColumnRule rule(String column, boolean drop, Optional<String> rename, Optional<String> type) {
        return new ColumnRule(ANY, column, drop, rename, type);
    }

    void write(Fields out) {
        out.withList("target", target.stream().toList(), (item, table) -> item.with("table", table))
                .withList("rules", rules, (item, rule) -> {
                    item.with("column", rule.column())
                            .with("drop", rule.drop())
                            .with("rename", rule.rename())
                            .with("type", rule.type());
                    rule.value().ifPresent(value -> write(value, item));
                })
                .withTexts("conditions", conditions)
                .with("copied", copied)
                .withList("former", formerName.stream().toList(), (item, table) -> item.with("table", table));
    }

    private static void write(ValueRule value, Fields out) {
        if (value instanceof ValueRule.Affix affix) {
            out.with("prefix", affix.prefix()).with("suffix", affix.suffix());
        } else if (value instanceof ValueRule.Constant fill) {
            out.with("fill", fill.text()).with("key", fill.key());
        } else {
            out.with("bits", ((ValueRule.HighBits) value).bits());
        }
    }

    static Pins read(Fields in) {
        return new Pins(
                in.list("target", item -> item.table("table")).stream().findAny(),
                in.list(
                        "rules",
                        item -> rule(item.text("column"), item.flag("drop"), item.find("rename"), item.find("type"))
                                .giving(value(item))),
                in.texts("conditions"),
                in.find("copied"),
                in.list("former", item -> item.table("table")).stream().findAny());
    }

    private static Optional<ValueRule> value(Fields in) {
        return in.find("prefix")
                .<ValueRule>map(prefix -> new ValueRule.Affix(prefix, in.text("suffix")))
                .or(() -> in.find("fill").map(text -> new ValueRule.Constant(text, in.flag("key"))))
                .or(() -> in.find("bits").map(bits -> new ValueRule.HighBits(Long.parseLong(bits))));
    }
}
