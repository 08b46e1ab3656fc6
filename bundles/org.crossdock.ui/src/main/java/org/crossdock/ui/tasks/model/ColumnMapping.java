package org.crossdock.ui.tasks.model;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.Preview;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Field;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.SourceSpec;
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
        String sourceId,
        TableName table,
        Column source,
        Optional<Column> target,
        Optional<ColumnRule> rule,
        boolean lossy) {

    public static List<ColumnMapping> of(Task file, Preview.PlannedTable planned) {
        Task task = file.forSource(planned.sourceId());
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
                    return new ColumnMapping(planned.sourceId(), table, source, target, rule, lossy);
                })
                .toList();
    }

    /** Whether fields of the table's documents can become columns in its target. */
    public static boolean takesFields(Preview.PlannedTable planned) {
        return !planned.source().engine().equals(planned.target().engine())
                && planned.source().columns().stream()
                        .anyMatch(column -> column.declaration().equals(Field.HOLDER));
    }

    /** Adds a rule for each field whose column the table does not have yet. */
    public static String addFields(String text, Table table, List<Field> fields) {
        String edited = text;
        for (Field field : fields) {
            if (table.column(field.column()).isEmpty()) {
                edited = TaskEdits.add(
                        edited, KeyPath.of("columns"), Fragments.columnRule(ColumnRule.of(table.name(), field)));
            }
        }
        return edited;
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
                        rule.flatMap(ColumnRule::type).map(type -> "Retyped"),
                        rule.flatMap(ColumnRule::value).map(value -> "Mapped"),
                        rule.flatMap(ColumnRule::field).map(field -> "From " + field.path()))
                .flatMap(Optional::stream)
                .collect(joining(", "));
    }

    /** Writes this column's own rule, ahead of any wider rule that would decide first. Blank texts mean no change. */
    public String edit(String text, Path origin, boolean drop, String rename, String type) {
        Task task = TaskFile.parse(text, origin);
        for (int i = 0; i < task.sources().size(); i++) {
            SourceSpec spec = task.sources().get(i);
            if (spec.id().equals(sourceId) && spec.rules().columns().stream().anyMatch(this::isUnder)) {
                return edit(
                        text, Sources.LIST.item(i).key("columns"), spec.rules().columns(), drop, rename, type);
            }
        }
        return edit(text, KeyPath.of("columns"), task.columns(), drop, rename, type);
    }

    private boolean isUnder(ColumnRule other) {
        return other.column().equals(source.name()) && other.table().matches(table);
    }

    private String edit(String text, KeyPath list, List<ColumnRule> rules, boolean drop, String rename, String type) {
        TablePattern exact = TablePattern.of(table);
        ColumnRule wanted = new ColumnRule(
                exact,
                source.name(),
                drop,
                given(rename, drop),
                given(type, drop),
                rules.stream()
                        .filter(this::isUnder)
                        .findFirst()
                        .flatMap(ColumnRule::value)
                        .filter(value -> !drop),
                rules.stream().filter(this::isUnder).findFirst().flatMap(ColumnRule::field));
        int[] matching = IntStream.range(0, rules.size())
                .filter(index -> isUnder(rules.get(index)))
                .toArray();
        boolean plain = !drop
                && wanted.rename().isEmpty()
                && wanted.type().isEmpty()
                && wanted.value().isEmpty()
                && wanted.field().isEmpty();
        if (matching.length == 0) {
            return plain ? text : TaskEdits.add(text, list, Fragments.columnRule(wanted));
        }
        if (!rules.get(matching[0]).table().toString().equals(exact.toString())) {
            return TaskEdits.move(
                    TaskEdits.add(text, list, Fragments.columnRule(wanted)), list, rules.size(), matching[0]);
        }
        KeyPath own = list.item(matching[0]);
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
