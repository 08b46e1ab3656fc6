package org.crossdock.engine.plan;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.SchemaObject.Id;
import org.crossdock.spi.schema.SchemaObject.Kind;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.task.Task;

/** Where the routes take a source's tables, and the objects around them. */
final class Moves {
    private final Task task;
    private final TableDesigner designer;
    private final Map<Id, SchemaObject> objects;
    private final Map<String, Set<String>> destinations;
    private final Map<TableName, TableName> changed = new HashMap<>();

    Moves(Task task, TableDesigner designer, Collection<TableName> tables, Map<Id, SchemaObject> objects) {
        this.task = task;
        this.designer = designer;
        this.objects = objects;
        destinations = tables.stream()
                .collect(Collectors.groupingBy(
                        TableName::namespace,
                        Collectors.mapping(table -> task.route(table).namespace(), Collectors.toSet())));
        for (SchemaObject object : objects.values()) {
            Id id = object.id();
            if (id.kind() == Kind.MEMBER) {
                changed.put(
                        new TableName(id.name().namespace(), id.detail()),
                        new TableName(to(id).namespace(), id.detail()));
            } else if (id.kind() != Kind.EXTENSION && (object.owner().isEmpty() || id.kind() == Kind.PARTITION)) {
                changed.put(id.name(), to(id));
            }
        }
        tables.forEach(table -> changed.put(table, task.route(table)));
        changed.entrySet().removeIf(move -> move.getKey().equals(move.getValue()));
    }

    /** The name in the target that stands for the one in an id. */
    TableName to(Id id) {
        TableName name = id.name();
        Optional<Id> owner = Optional.ofNullable(objects.get(id)).flatMap(SchemaObject::owner);
        if (id.kind() == Kind.TABLE || id.kind() == Kind.EXTENSION) {
            return id.kind() == Kind.TABLE ? task.route(name) : name;
        }
        if (owner.isEmpty()) {
            return new TableName(home(name), name.name());
        }
        TableName from = owner.get().name();
        TableName to = to(owner.get());
        if (id.kind() != Kind.PARTITION) {
            return to;
        }
        // The partitions of a renamed table take its new name, so that two such tables can share a namespace.
        String rest = name.name().startsWith(from.name())
                ? name.name().substring(from.name().length())
                : "_" + name.name();
        return new TableName(
                name.namespace().equals(from.namespace()) ? to.namespace() : home(name),
                to.name().equals(from.name()) ? name.name() : to.name() + rest);
    }

    /** An object goes with the tables of its namespace, unless they part or there are none. */
    private String home(TableName name) {
        Set<String> all = destinations.getOrDefault(name.namespace(), Set.of());
        return all.size() == 1 ? all.iterator().next() : task.route(name).namespace();
    }

    boolean hasTables(String namespace) {
        return destinations.containsKey(namespace);
    }

    Set<String> namespaces() {
        return objects.keySet().stream().map(id -> to(id).namespace()).collect(Collectors.toSet());
    }

    /** The namespaces out of which something moves. */
    Set<String> left() {
        return changed.entrySet().stream()
                .filter(move ->
                        !move.getKey().namespace().equals(move.getValue().namespace()))
                .map(move -> move.getKey().namespace())
                .collect(Collectors.toSet());
    }

    SchemaObject apply(SchemaObject object) {
        return object.moved(
                to(object.id()), object.statements().stream().map(this::apply).toList());
    }

    /** The table with the new names of the types and routines that it uses. */
    Table apply(Table table) {
        if (changed.isEmpty() || objects.isEmpty()) {
            return table;
        }
        return table.withColumns(table.columns().stream()
                        .map(column -> new Column(
                                column.name(),
                                column.type(),
                                apply(column.declaration()),
                                column.nullable(),
                                apply(column.filler()),
                                apply(column.extras()),
                                column.comment()))
                        .toList())
                .withIndexes(table.indexes().stream()
                        .map(index -> new Index(
                                index.name(), index.kind(), index.parts(), index.portable(), apply(index.definition())))
                        .toList())
                .withChecks(table.checks().stream()
                        .map(check -> new Check(check.name(), apply(check.definition()), check.formula()))
                        .toList())
                .withOptions(apply(table.options()));
    }

    private Filler apply(Filler filler) {
        if (filler instanceof Filler.Expression expression) {
            return new Filler.Expression(apply(expression.sql()));
        }
        return filler instanceof Filler.Computed computed ? new Filler.Computed(apply(computed.sql())) : filler;
    }

    private String apply(String sql) {
        return changed.isEmpty() || !sql.contains(".") ? sql : designer.relocate(sql, changed);
    }
}
