package org.crossdock.ui.tasks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.TableFilter;
import org.crossdock.task.Task;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskKeys;
import org.crossdock.ui.connections.Connections;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Parsed;
import org.crossdock.ui.tasks.model.Routing;
import org.crossdock.ui.tasks.model.TableChoice;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;

/** Which tables the task takes, and where each goes. */
final class TablesPage extends TaskPage {
    private static final KeyPath TABLES = KeyPath.of("tables");

    private final List<Consumer<Parsed>> parts = new ArrayList<>();

    TablesPage(TaskEditor editor) {
        super(editor, "Tables");
    }

    @Override
    void create(Composite parent) {
        Banner banner = new Banner(parent);
        SashForm split = Widgets.split(parent, SWT.HORIZONTAL);
        TableChooser chooser = new TableChooser(Widgets.side(split), (source, change) -> {
            document().flushDrafts();
            document().edit(text -> TableChoice.edit(text, document().file(), source, change));
        });
        Composite right = Widgets.side(split);
        split.setWeights(38, 62);
        parts.add(new KeyForm(right, document(), TABLES, TaskKeys.under(TABLES))::refresh);
        Grid<Routing.Row> grid = new Grid<>(right, "Routing", SWT.MULTI | SWT.BORDER);
        Function<Routing.Row, Tone> tone = row -> row.target().isPresent() ? Tone.TEXT : Tone.MUTED;
        grid.column(
                        "Source table",
                        14,
                        row -> (document()
                                                        .parsed()
                                                        .task()
                                                        .orElseThrow()
                                                        .sources()
                                                        .size()
                                                > 1
                                        ? row.sourceId() + ": "
                                        : "")
                                + row.table().name())
                .tinted(tone)
                .grow(1);
        grid.column("Goes to", 14, row -> row.target().map(TableName::toString).orElse("left out"))
                .tinted(tone)
                .grow(1);
        grid.column("Decided by", 18, Routing.Row::reason)
                .tinted(row -> Tone.MUTED)
                .grow(1);
        Label summary = Widgets.named(Widgets.hint(right, ""), "Routing summary");
        LiveRouting routing = new LiveRouting(parent, true, (task, routed) -> {
            boolean valid = document().parsed().valid().isPresent();
            banner.show(routed.obstacles());
            grid.whenEmpty(routed.complete() && valid ? "No table matches the patterns." : "");
            grid.setRows(valid ? routed.rows() : List.of());
            Widgets.setText(summary, valid ? routed.summary() : "The preview returns once the task has no errors.");
        });
        Connections connections = Services.get(Connections.class);
        parts.add(parsed -> parsed.task()
                .ifPresentOrElse(
                        task -> {
                            chooser.setSources(task.sources().stream()
                                    .map(source -> connections.describe(source.id(), source.server()))
                                    .toList());
                            routing.update(task);
                        },
                        () -> Widgets.setText(summary, "The tables appear once the task has no errors.")));
        parts.add(parsed -> parsed.task().ifPresent(task -> chooser.show(filters(task, parsed))));
    }

    private static Map<String, TableFilter> filters(Task last, Parsed parsed) {
        Map<String, TableFilter> filters = new HashMap<>();
        last.sources()
                .forEach(source -> parsed.valid()
                        .map(task -> source.rules().before(task.rules()).tables())
                        .or(() -> parsed.yaml().flatMap(yaml -> TableChoice.tryToRead(yaml, source.id())))
                        .ifPresent(filter -> filters.put(source.id(), filter)));
        return filters;
    }

    @Override
    void refresh(Parsed parsed) {
        parts.forEach(part -> part.accept(parsed));
    }

    @Override
    boolean reveal(KeyPath place) {
        return place.equals(TABLES);
    }
}
