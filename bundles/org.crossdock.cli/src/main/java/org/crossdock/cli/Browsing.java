package org.crossdock.cli;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.Browser;
import org.crossdock.spi.Catalog;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.ServerReport;
import org.crossdock.spi.files.FileBrowser;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Field;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.TablePattern;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.Fragments;
import org.crossdock.task.file.TaskFile;
import org.jspecify.annotations.Nullable;

/** The commands that look at one server. */
record Browsing(Browser browser, Output output) implements AutoCloseable {
    private static final int WIDEST_CELL = 60;

    void report() {
        ServerReport report = browser.report();
        var grid = new Grid("Version", report.version());
        grid.add("Role", report.role());
        grid.add("Encryption", report.encryption().orElse("none"));
        grid.add("Privileges", String.join(", ", report.privileges()));
        grid.add("Streaming", report.streamingProblems().isEmpty() ? "ready" : "not ready");
        List<String> lines = new ArrayList<>(grid.lines());
        lines.addAll(Text.section("To stream changes from this server:", Text.problems(report.streamingProblems())));
        output.result(lines, json -> {
            json.put("serverVersion", report.version())
                    .put("role", report.role())
                    .put("encryption", report.encryption().orElse(null))
                    .put("privileges", report.privileges());
            Results.problems(json, "streamingProblems", report.streamingProblems());
        });
    }

    void list(TablePattern pattern) {
        Catalog catalog = browser.catalog();
        List<TableSummary> tables = catalog.namespaces().stream()
                .filter(pattern::matchesNamespace)
                .flatMap(namespace -> catalog.tables(namespace).stream())
                .filter(table -> pattern.matches(table.name()))
                .sorted(Comparator.comparing(table -> table.name().toString()))
                .toList();
        var grid = new Grid("TABLE", "~ROWS", "~SIZE").alignRight(1, 2);
        tables.forEach(
                table -> grid.add(table.name().toString(), Amounts.exact(table.rows()), Amounts.bytes(table.bytes())));
        output.result(
                tables.isEmpty() ? List.of("No table matches " + pattern + ".") : grid.lines(),
                json -> json.objects(
                        "tables",
                        tables,
                        (each, table) -> each.put("table", table.name())
                                .put("estimatedRows", table.rows())
                                .put("estimatedBytes", table.bytes())));
    }

    void proposeColumns(TableName name) {
        Table table = describe(name);
        List<Field> fields = browser.catalog().proposeFields(name).stream()
                .filter(field -> table.column(field.column()).isEmpty())
                .toList();
        if (fields.isEmpty()) {
            throw Usage.refusal(
                    name.toString(),
                    "It holds no documents whose fields could become columns.",
                    "Name a collection that has some.");
        }
        String rules = TaskFile.write(Fragment.Keys.NONE.with(
                "columns",
                new Fragment.Items(fields.stream()
                        .<Fragment>map(field -> Fragments.columnRule(ColumnRule.of(name, field)))
                        .toList())));
        output.result(rules.lines().toList(), json -> json.put("table", name).put("rules", rules));
    }

    private Table describe(TableName name) {
        return browser.catalog().describe(List.of(name), browser.engine()).stream()
                .findFirst()
                .orElseThrow(() -> Usage.refusal(
                        name.toString(),
                        "The server has no such table, or this user cannot see it.",
                        "List the tables with crossdock tables."));
    }

    private Table narrow(Table table, String type) {
        List<Browser.Kind> kinds = browser.kinds(table);
        return kinds.stream()
                .filter(kind -> (kind.label() + " ").startsWith(type + " "))
                .map(Browser.Kind::table)
                .findFirst()
                .orElseThrow(() -> Usage.refusal(
                        "--type",
                        table.name() + " has no rows of type " + type + ".",
                        kinds.isEmpty()
                                ? "Leave the option out."
                                : "Give one of: "
                                        + kinds.stream()
                                                .map(Browser.Kind::label)
                                                .collect(joining(", ")) + "."));
    }

    void show(TableName name, Showing choice) {
        if (choice.partition != null && browser.files().isEmpty()) {
            throw Usage.refusal("--partition", name + " is no table of files.", "Leave the option out.");
        }
        Table described = choice.type == null ? describe(name) : narrow(describe(name), choice.type);
        Table table = browser.files().map(files -> files.partitions(name)).orElse(described);
        Optional<Browser.Order> order = choice.order();
        List<String> columns = table.columns().stream().map(Column::name).toList();
        if (order.isPresent() && !columns.contains(order.get().column())) {
            throw Usage.refusal(
                    "--order-by",
                    name + " has no column " + order.get().column() + ".",
                    "Give one of: " + String.join(", ", columns) + ".");
        }
        String definition = browser.definition(name);
        List<List<@Nullable String>> rows =
                choice.rows == 0 ? List.of() : browser.page(table, order, choice.offset, choice.rows);
        List<String> lines = new ArrayList<>(Text.lines(definition));
        Optional<String> schema =
                browser.files().flatMap(files -> schema(files, name, Objects.requireNonNullElse(choice.partition, "")));
        lines.addAll(Text.section("Avro schema:", schema.map(Text::lines).orElse(List.of())));
        if (choice.rows > 0) {
            var grid = new Grid(columns);
            rows.forEach(row -> grid.add(row.stream().map(this::cell).toList()));
            lines.add("");
            lines.addAll(grid.lines());
        }
        output.result(
                lines,
                json -> json.put("table", name)
                        .put("definition", definition)
                        .put("avroSchema", schema.orElse(null))
                        .put("columns", columns)
                        .put("rows", rows));
    }

    @Override
    public void close() {
        browser.close();
    }

    /** The rest is shown even if this machine cannot read the schema's file. */
    private Optional<String> schema(FileBrowser files, TableName name, String partition) {
        try {
            return files.schema(name, partition);
        } catch (CrossdockException unread) {
            output.problems(unread.problems());
            return Optional.empty();
        }
    }

    private String cell(@Nullable String value) {
        if (value == null) {
            return "(null)";
        }
        return value.length() > WIDEST_CELL && browser.files().isEmpty()
                ? value.substring(0, WIDEST_CELL) + "..."
                : value;
    }
}
