package org.crossdock.ui.tasks.model;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.Preview;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.task.file.Fragments;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskEdits;
import org.crossdock.task.file.TaskFile;

/**
 * A source column beside the one that receives it.
 *
 * @param target empty for a column that is dropped
 */
public record ColumnMapping(
        TableName table, Column source, Optional<Column> target, Optional<ColumnRule> rule, boolean lossy) {
    private static final KeyPath RULES = KeyPath.of("columns");

    public static List<ColumnMapping> of(Task task, Preview.PlannedTable planned) {
        TableName table = planned.source().name();
        return planned.source().columns().stream()
                .map(source -> {
                    Optional<ColumnRule> rule = task.ruleFor(table, source.name());
                    String name = rule.flatMap(ColumnRule::rename).orElse(source.name());
                    Optional<Column> target = planned.target().columns().stream()
                            .filter(column -> column.name().equals(name)
                                    && rule.filter(ColumnRule::drop).isEmpty())
                            .findFirst();
                    boolean sameEngine =
                            planned.source().engine().equals(planned.target().engine());
                    boolean lossy = target.filter(column ->
                                    !(sameEngine && column.declaration().equals(source.declaration()))
                                            && !column.type().neverAlters(source.type()))
                            .isPresent();
                    return new ColumnMapping(table, source, target, rule, lossy);
                })
                .toList();
    }

    public String remark() {
        if (target.isEmpty()) {
            return "Dropped";
        }
        if (lossy) {
            return "May not fit";
        }
        return Stream.of(
                        rule.flatMap(ColumnRule::rename).map(name -> "Renamed"),
                        rule.flatMap(ColumnRule::type).map(type -> "Retyped"))
                .flatMap(Optional::stream)
                .collect(joining(", "));
    }

    /** Writes this column's own rule, ahead of any wider rule that would decide first. Blank texts mean no change. */
    public String edit(String text, Path origin, boolean drop, String rename, String type) {
        TablePattern exact = TablePattern.of(table);
        ColumnRule wanted = new ColumnRule(exact, source.name(), drop, given(rename, drop), given(type, drop));
        List<ColumnRule> rules = TaskFile.parse(text, origin).columns();
        int[] matching = IntStream.range(0, rules.size())
                .filter(index -> rules.get(index).column().equals(source.name())
                        && rules.get(index).table().matches(table))
                .toArray();
        boolean plain = !drop && wanted.rename().isEmpty() && wanted.type().isEmpty();
        if (matching.length == 0) {
            return plain ? text : TaskEdits.add(text, RULES, Fragments.columnRule(wanted));
        }
        if (!rules.get(matching[0]).table().equals(exact)) {
            return TaskEdits.move(
                    TaskEdits.add(text, RULES, Fragments.columnRule(wanted)), RULES, rules.size(), matching[0]);
        }
        KeyPath own = RULES.item(matching[0]);
        if (plain && matching.length == 1) {
            return TaskEdits.remove(text, own);
        }
        String edited = put(put(text, own.key("rename"), wanted.rename()), own.key("type"), wanted.type());
        return put(edited, own.key("drop"), Optional.of(String.valueOf(drop)).filter(value -> drop || plain));
    }

    private static Optional<String> given(String text, boolean drop) {
        return Optional.of(text.strip()).filter(value -> !value.isEmpty() && !drop);
    }

    private static String put(String text, KeyPath path, Optional<String> value) {
        return value.map(present -> TaskEdits.set(text, path, present)).orElseGet(() -> TaskEdits.remove(text, path));
    }

    /** The statements as a script. */
    public static String script(Preview.PlannedTable planned) {
        return planned.statements().isEmpty()
                ? "-- " + planned.target().name() + " is in the target already, and is used as it is."
                : planned.statements().stream().collect(joining(";\n\n", "", ";"));
    }
}
