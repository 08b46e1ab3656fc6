package org.crossdock.engine.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.Task;

/** Applies a task's routes and column rules to source tables. */
final class Reshaping {
    private final Task task;
    private final Map<TableName, Table> selected;
    private final Set<TableName> adopted;
    private final TableDesigner designer;
    private final List<Problem> problems;

    Reshaping(
            Task task,
            TableDesigner designer,
            Map<TableName, Table> selected,
            Set<TableName> adopted,
            List<Problem> problems) {
        this.task = task;
        this.designer = designer;
        this.selected = selected;
        this.adopted = adopted;
        this.problems = problems;
    }

    /** The table without its dropped columns; the very same object if it has none. */
    Table narrowed(Table table) {
        requireSpeltAlike(table);
        List<Column> kept = table.columns().stream()
                .filter(column -> !dropped(table.name(), column.name()))
                .toList();
        if (kept.size() == table.columns().size()) {
            return table;
        }
        if (kept.isEmpty() || table.key().stream().anyMatch(column -> dropped(table.name(), column))) {
            problems.add(new Problem(
                    Problem.Code.BAD_TASK,
                    table.name().toString(),
                    "The column rules drop every column, or one of the key (" + String.join(", ", table.key()) + ").",
                    "Keep the key's columns, and at least one column."));
            return table;
        }
        return table.withColumns(kept);
    }

    /** To MySQL, and in SQL without quotes, a name in another case is the same. Its rule was surely meant for it. */
    private void requireSpeltAlike(Table table) {
        for (ColumnRule rule : task.columns()) {
            if ((rule.drop() || rule.maps())
                    && rule.table().matches(table.name())
                    && table.column(rule.column()).isEmpty()) {
                table.columns().stream()
                        .map(Column::name)
                        .filter(name -> name.equalsIgnoreCase(rule.column())
                                && task.ruleFor(table.name(), name).isEmpty())
                        .forEach(name -> problems.add(new Problem(
                                Problem.Code.BAD_TASK,
                                table.name() + ", column " + name,
                                "The rule for " + rule.column()
                                        + " spells it in another case, and so would let it travel as it is.",
                                "Give it a rule in its own spelling, if only one that renames it to its own name.")));
            }
        }
    }

    /** The narrowed table under the names that it will have in the target. */
    Table renamed(Table whole, ColumnValues values) {
        TableName name = whole.name();
        List<String> omissions = new ArrayList<>(whole.omissions());
        if (whole.engine().equals(designer.engine()) && !adopted.contains(name)) {
            Stream.concat(
                            changedColumns(whole),
                            values.rules().keySet().stream()
                                    .filter(column -> whole.column(column).isPresent()))
                    .distinct()
                    .forEach(column -> requireUnmentioned(whole, column));
        }
        List<Column> columns = values.widened().columns().stream()
                .map(column -> new Column(
                        rename(name, column.name()),
                        column.type(),
                        column.declaration(),
                        column.nullable(),
                        column.filler(),
                        column.extras(),
                        column.comment()))
                .toList();
        List<Index> indexes = new ArrayList<>();
        for (Index index : whole.indexes()) {
            if (index.columns().stream().anyMatch(column -> dropped(name, column))) {
                omissions.add("index " + index.name() + ", which is on a dropped column");
            } else if (index.columns().stream().anyMatch(column -> changed(name, column))) {
                indexes.add(new Index(
                        index.name(),
                        index.kind(),
                        index.parts().stream()
                                .map(part -> new Index.Part(rename(name, part.column()), part.descending()))
                                .toList(),
                        index.portable(),
                        ""));
            } else {
                indexes.add(index);
            }
        }
        List<ForeignKey> keys = foreignKeys(whole, omissions);
        Table renamed = new Table(
                task.route(name),
                whole.engine(),
                columns,
                indexes,
                keys,
                whole.checks().stream().map(check -> unruled(name, check)).toList(),
                inheritance(whole, omissions),
                whole.options(),
                whole.comment(),
                omissions);
        return ColumnValues.keyedBy(renamed, values.keyFills());
    }

    private List<ForeignKey> foreignKeys(Table whole, List<String> omissions) {
        TableName name = whole.name();
        List<ForeignKey> keys = new ArrayList<>();
        RuledKeys ruled = new RuledKeys(task, selected);
        for (ForeignKey key : whole.foreignKeys()) {
            if (!selected.containsKey(key.parent())) {
                omissions.add("foreign key " + key.name() + ", whose parent " + key.parent() + " is not in the task");
            } else if (key.columns().stream().anyMatch(column -> dropped(name, column))
                    || key.parentColumns().stream().anyMatch(column -> dropped(key.parent(), column))) {
                omissions.add("foreign key " + key.name() + ", which is on a dropped column");
            } else if (ruled.obstacle(name, key).isPresent()) {
                omissions.add("foreign key " + key.name() + ", "
                        + ruled.obstacle(name, key).orElseThrow());
            } else {
                ruled.objection(name, key)
                        .filter(any -> !adopted.contains(name))
                        .ifPresent(problems::add);
                keys.add(new ForeignKey(
                        key.name(),
                        Stream.concat(rename(name, key.columns()).stream(), ruled.added(key).stream())
                                .toList(),
                        task.route(key.parent()),
                        Stream.concat(rename(key.parent(), key.parentColumns()).stream(), ruled.added(key).stream())
                                .toList(),
                        key.onUpdate(),
                        key.onDelete(),
                        key.extras()));
            }
        }
        return keys;
    }

    /** A check on a column that a rule changes has no formula that is sure to hold. */
    private Check unruled(TableName table, Check check) {
        return new Check(
                check.name(),
                check.definition(),
                check.formula()
                        .filter(formula -> formula.columns()
                                .allMatch(column -> task.ruleFor(table, column).isEmpty())));
    }

    /** A table has its parents' columns, so it inherits only from those that are made just as the source has them. */
    private Inheritance inheritance(Table table, List<String> omissions) {
        Inheritance given = table.inheritance();
        if (given.parents().isEmpty()) {
            return Inheritance.NONE;
        }
        if (isUntouched(table.name()) && given.parents().stream().allMatch(this::isUntouched)) {
            return new Inheritance(given.parents().stream().map(task::route).toList(), given.columns(), given.checks());
        }
        omissions.add("its inheritance, and any check that it inherits and that needs a routine or is not validated");
        return Inheritance.NONE;
    }

    private boolean isUntouched(TableName name) {
        Table table = selected.get(name);
        return table != null
                && !adopted.contains(name)
                && Rules.filled(task, name).findAny().isEmpty()
                && table.columns().stream()
                        .allMatch(column -> task.ruleFor(name, column.name()).isEmpty());
    }

    /** The names of the columns that are renamed or dropped. */
    Stream<String> changedColumns(Table table) {
        return table.columns().stream().map(Column::name).filter(column -> changed(table.name(), column));
    }

    /** Whether SQL has a name as a word. */
    static Predicate<String> naming(String name) {
        return Pattern.compile("(?<![\\w$])" + Pattern.quote(name) + "(?![\\w$])", Pattern.CASE_INSENSITIVE)
                .asPredicate();
    }

    /** The designed table with the types that the rules ask for. */
    Table retyped(Table narrowed, Table designed) {
        List<Column> columns = new ArrayList<>(designed.columns());
        for (int i = 0; i < columns.size(); i++) {
            String name = narrowed.columns().get(i).name();
            Optional<String> declaration = task.ruleFor(narrowed.name(), name).flatMap(ColumnRule::type);
            Optional<ValueType> type = declaration.flatMap(designer::typeOf);
            if (type.isPresent()) {
                Column column = columns.get(i);
                columns.set(
                        i,
                        new Column(
                                column.name(),
                                type.get(),
                                declaration.orElseThrow(),
                                column.nullable(),
                                column.filler() instanceof Filler.Serial serial
                                        ? new Filler.Serial(serial.sequence(), "", serial.options())
                                        : column.filler(),
                                "",
                                column.comment()));
            } else if (declaration.isPresent()) {
                problems.add(new Problem(
                        Problem.Code.BAD_TASK,
                        narrowed.name() + ", column " + name,
                        "\"" + declaration.get() + "\" is not a type of the target that a column can be given.",
                        "Write a plain built-in type, such as bigint or varchar(80)."));
            }
        }
        return designed.withColumns(columns);
    }

    /** SQL that names a column is not rewritten, so it must not name one that changes. */
    private void requireUnmentioned(Table table, String column) {
        Stream.of(
                        table.checks().stream().map(Check::definition),
                        table.foreignKeys().stream().map(ForeignKey::extras).filter(extras -> extras.contains("(")),
                        Stream.of(table.options()),
                        table.indexes().stream()
                                .filter(index -> !index.portable() && !dropped(table.name(), column))
                                .map(Index::definition),
                        table.columns().stream()
                                .filter(other -> !dropped(table.name(), other.name()))
                                .map(other -> other.filler() instanceof Filler.Computed computed ? computed.sql() : ""))
                .flatMap(sql -> sql)
                .filter(naming(column))
                .findFirst()
                .ifPresent(sql -> problems.add(new Problem(
                        Problem.Code.BAD_TASK,
                        table.name() + ", column " + column,
                        "A rule renames, drops or maps this column, which the table needs in: " + sql + ".",
                        "Remove the rule, and change the column on the target after the migration.")));
    }

    private boolean changed(TableName table, String column) {
        return dropped(table, column) || !rename(table, column).equals(column);
    }

    private boolean dropped(TableName table, String column) {
        return task.ruleFor(table, column).filter(ColumnRule::drop).isPresent();
    }

    private String rename(TableName table, String column) {
        return task.ruleFor(table, column).flatMap(ColumnRule::rename).orElse(column);
    }

    private List<String> rename(TableName table, List<String> columns) {
        return columns.stream().map(column -> rename(table, column)).toList();
    }
}
