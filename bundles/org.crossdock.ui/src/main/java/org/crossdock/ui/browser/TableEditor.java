package org.crossdock.ui.browser;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.Browser;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.ServerSpec;
import org.crossdock.ui.connections.Connection;
import org.crossdock.ui.connections.Connections;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Failures;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Header;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Input;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Screen;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CTabFolder;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Label;
import org.eclipse.ui.IWorkbenchCommandConstants;

/** One table: its rows, columns, keys, indexes and definition. */
public final class TableEditor extends Screen {
    private static final String ID = "org.crossdock.ui.table";

    private final Catalogs catalogs = Services.get(Catalogs.class);

    /** @param partitions for a table of files, the columns that list them */
    private record Shape(Table table, List<Browser.Kind> kinds, String definition, Optional<Table> partitions) {}

    static void open(Connection connection, TableName table) {
        Parts.open(new Input(ID, table.toString(), List.of(connection.id(), table.namespace(), table.name())));
    }

    @Override
    protected void create(Composite parent) {
        List<String> keys = Input.of(this).keys();
        TableName name = new TableName(keys.get(1), keys.get(2));
        Header header = new Header(parent, Icon.TABLE);
        Banner banner = new Banner(parent);
        Composite body = Widgets.panel(parent, 1);
        Background background = new Background(parent);
        Runnable load = () -> Services.get(Connections.class)
                .find(keys.get(0))
                .ifPresentOrElse(
                        connection -> {
                            header.show(name.toString(), "Reading from " + connection.name() + "…");
                            background.fetch(
                                    "Reading " + name,
                                    () -> catalogs.look(connection.server(), browser -> describe(browser, name)),
                                    shape -> {
                                        header.show(
                                                name.toString(),
                                                "On " + connection.name()
                                                        + (connection.production() ? " (production)" : "") + " · "
                                                        + Amounts.count(
                                                                shape.table()
                                                                        .columns()
                                                                        .size(),
                                                                "column"));
                                        banner.clear();
                                        show(body, connection.server(), shape);
                                    },
                                    problems -> {
                                        header.show(name.toString(), "On " + connection.name());
                                        banner.show(problems);
                                    });
                        },
                        () -> header.show(
                                name.toString(),
                                "Its connection is no longer listed. Open the table again from the tree."));
        header.action("Refresh", Icon.REFRESH, load);
        Parts.handle(getSite(), IWorkbenchCommandConstants.FILE_REFRESH, () -> true, load);
        load.run();
    }

    private static Shape describe(Browser browser, TableName name) {
        Table table = browser.catalog().describe(List.of(name), browser.engine()).stream()
                .findFirst()
                .orElseThrow(() -> new Problem(
                                Problem.Code.SCHEMA,
                                name.toString(),
                                "The table is not there.",
                                "Refresh its connection.")
                        .exception());
        return new Shape(
                table,
                browser.kinds(table),
                browser.definition(name),
                browser.files().map(files -> files.partitions(name)));
    }

    private void show(Composite body, ServerSpec server, Shape shape) {
        Stream.of(body.getChildren()).forEach(Control::dispose);
        Table table = shape.table();
        CTabFolder tabs = Widgets.tabs(body);
        shape.partitions()
                .ifPresentOrElse(
                        listing -> partitions(Widgets.tab(tabs, "Partitions"), server, listing),
                        () -> rows(Widgets.tab(tabs, "Data"), server, table, shape.kinds()));
        columns(Widgets.tab(tabs, "Columns"), table);
        if (shape.partitions().isEmpty()) {
            indexes(Widgets.tab(tabs, "Keys and indexes"), table);
            foreignKeys(Widgets.tab(tabs, "Foreign keys"), table);
        }
        Widgets.code(Widgets.tab(tabs, "DDL"), "DDL").setText(shape.definition());
        body.layout();
    }

    private DataGrid rows(Composite parent, ServerSpec server, Table table, List<Browser.Kind> kinds) {
        return new DataGrid(
                parent,
                table,
                kinds,
                (shown, page) -> catalogs.look(
                        server, browser -> browser.page(shown, page.order(), page.offset(), PageRequest.ROWS + 1)));
    }

    /** Under them, the Avro schema of the selected one, and at first the table's. */
    private void partitions(Composite parent, ServerSpec server, Table listing) {
        SashForm split = Widgets.split(parent, SWT.VERTICAL);
        DataGrid grid = rows(Widgets.side(split), server, listing, List.of());
        Composite below = Widgets.side(split);
        Label title = Widgets.hint(below, "");
        StyledText schema = Widgets.code(below, "Avro schema");
        Background background = new Background(below);
        Consumer<String> read = partition -> {
            Consumer<String> show = text -> {
                Widgets.setText(title, "The Avro schema of " + (partition.isEmpty() ? "the table" : partition));
                schema.setText(text);
            };
            background.fetch(
                    "Reading the schema of " + listing.name(),
                    () -> catalogs.look(
                            server,
                            browser -> browser.files().flatMap(files -> files.schema(listing.name(), partition))),
                    text -> show.accept(text.orElse("It has none.")),
                    problems -> show.accept(Failures.text(problems)));
        };
        grid.onSelect(read);
        read.accept("");
    }

    private static void columns(Composite parent, Table table) {
        List<String> key = table.key();
        Grid<Column> grid = new Grid<>(parent, "Columns", SWT.MULTI | SWT.BORDER);
        grid.column("Column", 24, Column::name)
                .icon(column -> Optional.of(Icon.KEY).filter(icon -> key.contains(column.name())))
                .grow(1);
        grid.column("Type", 24, Column::declaration).grow(2);
        grid.column("Nullable", 10, column -> column.nullable() ? "yes" : "no");
        grid.column("Default", 20, column -> filler(column.filler())).grow(1);
        grid.column("Comment", 12, Column::comment).grow(1);
        grid.setRows(table.columns());
    }

    private static String filler(Filler filler) {
        if (filler instanceof Filler.Constant constant) {
            return "'" + constant.text() + "'";
        } else if (filler instanceof Filler.Expression expression) {
            return expression.sql();
        } else if (filler instanceof Filler.Computed computed) {
            return computed.sql();
        } else if (filler instanceof Filler.Now) {
            return "the current time";
        }
        return filler instanceof Filler.Serial ? "the next number" : "";
    }

    private static void indexes(Composite parent, Table table) {
        Grid<Index> grid = new Grid<>(parent, "Keys and indexes", SWT.MULTI | SWT.BORDER);
        grid.column("Name", 28, Index::name).grow(1);
        grid.column("Kind", 10, index -> Units.word(index.kind()));
        grid.column(
                        "Columns",
                        24,
                        index -> index.parts().stream()
                                .map(part -> part.column() + (part.descending() ? " DESC" : ""))
                                .collect(joining(", ")))
                .grow(1);
        grid.column("Definition", 30, Index::definition).grow(3);
        grid.whenEmpty("The table has no key and no index.");
        grid.setRows(table.indexes());
    }

    private static void foreignKeys(Composite parent, Table table) {
        Grid<ForeignKey> grid = new Grid<>(parent, "Foreign keys", SWT.MULTI | SWT.BORDER);
        grid.column("Name", 26, ForeignKey::name).grow(1);
        grid.column("Columns", 20, key -> String.join(", ", key.columns())).grow(1);
        grid.column("References", 30, key -> key.parent() + " (" + String.join(", ", key.parentColumns()) + ")")
                .grow(2);
        grid.column("On update", 13, key -> key.onUpdate().sql());
        grid.column("On delete", 13, key -> key.onDelete().sql());
        grid.whenEmpty("The table has no foreign key.");
        grid.setRows(table.foreignKeys());
    }
}
