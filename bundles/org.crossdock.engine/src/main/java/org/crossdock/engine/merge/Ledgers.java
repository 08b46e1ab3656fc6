package org.crossdock.engine.merge;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.crossdock.engine.plan.Outline;
import org.crossdock.engine.state.Merge;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Alteration;
import org.crossdock.spi.target.SchemaEditor;
import org.crossdock.spi.target.SchemaWriter;
import org.crossdock.spi.target.Target;

/** Makes, alters and drops the tables that say whose each row of a merged table is. Each step can be taken again. */
public record Ledgers(String task, Target target) {

    Optional<Table> describe(TableName table) {
        return target.catalog().describe(List.of(table), target.designer().engine()).stream()
                .findAny();
    }

    /** Makes a table with all its indexes, or what a killed runner left unmade of it. */
    void make(Table design) {
        Set<List<Object>> built = describe(design.name()).stream()
                .flatMap(found -> found.indexes().stream())
                .map(Outline::of)
                .collect(Collectors.toSet());
        Table missing = design.withIndexes(design.indexes().stream()
                .filter(index -> !built.contains(Outline.of(index)))
                .toList());
        try (SchemaWriter schema = target.openSchemaWriter()) {
            schema.create(List.of(design));
            schema.indexGroups(missing).forEach(group -> schema.buildIndexes(missing, group));
            schema.finish(List.of(missing));
        }
    }

    /** Gives the ledger the types that the table's key has. Only that of an empty table can be made anew. */
    void align(TableName table, List<String> key) {
        Optional<Table> merged = describe(table)
                .filter(found ->
                        key.stream().allMatch(name -> found.column(name).isPresent()));
        if (merged.isEmpty()) {
            // The plan says what is wrong.
            return;
        }
        TableName name = Merge.ledger(task, table);
        Table wanted = target.merging().ledger(name, merged.get(), key);
        List<String> columns = wanted.columns().stream().map(Column::name).toList();
        Optional<Table> found = describe(name).filter(ledger -> ledger.key().equals(wanted.key()));
        Optional<Table> made = found.map(ledger -> target.merging().ledger(name, ledger, wanted.key()));
        if (made.equals(Optional.of(wanted))) {
            return;
        }
        if (!target.designer().hasRows(table)) {
            create(merged.get(), key);
        } else if (found.isPresent()) {
            edit(editor -> editor.alter(new Alteration(
                    found.get(),
                    made.orElseThrow(),
                    wanted,
                    columns.stream().collect(Collectors.toMap(column -> column, column -> column)),
                    Map.of(),
                    false)));
        } else {
            throw new Problem(
                            Problem.Code.STATE_MISMATCH,
                            table.toString(),
                            "It holds rows, and its ledger " + name
                                    + ", which says whose they are, is gone or is for another key.",
                            "Undo the change, or reset the task, drop its target tables and run it again.")
                    .exception();
        }
    }

    /** An empty one, in place of any. */
    void create(Table merged, List<String> key) {
        drop(merged.name());
        make(target.merging().ledger(Merge.ledger(task, merged.name()), merged, key));
    }

    public void drop(TableName table) {
        describe(Merge.ledger(task, table)).ifPresent(ledger -> edit(editor -> editor.drop(ledger)));
    }

    void edit(Function<SchemaEditor, List<String>> statements) {
        try (SchemaEditor editor = target.openSchemaEditor()) {
            editor.lock(task);
            statements.apply(editor).forEach(editor::execute);
        }
    }
}
