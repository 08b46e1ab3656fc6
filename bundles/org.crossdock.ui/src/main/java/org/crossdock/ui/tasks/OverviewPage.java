package org.crossdock.ui.tasks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.crossdock.task.file.Key;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskKeys;
import org.crossdock.ui.connections.Connections;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Flow;
import org.crossdock.ui.tasks.model.Parsed;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;

/** The task at a glance. */
final class OverviewPage extends TaskPage {
    private final List<Consumer<Parsed>> parts = new ArrayList<>();

    OverviewPage(TaskEditor editor) {
        super(editor, "Overview");
    }

    @Override
    void create(Composite parent) {
        Banner banner = new Banner(parent);
        Diagram diagram = new Diagram(parent, editor()::reveal);
        Label summary = Widgets.hint(parent, "");
        Connections connections = Services.get(Connections.class);
        LiveRouting routing = new LiveRouting(parent, false, (task, routed) -> {
            banner.show(routed.obstacles());
            diagram.show(Flow.of(task, routed, connections::describe));
            Widgets.setText(
                    summary,
                    (routed.complete() ? routed.summary() + ". " : "")
                            + "Click a box to edit it, or drag tables here from Connections.");
        });
        parts.add(parsed -> parsed.task().ifPresent(routing::update));
        List<Key> chief = TaskKeys.ROOT.keys().stream()
                .filter(key -> key.name().matches("name|mode"))
                .toList();
        parts.add(new KeyForm(parent, document(), KeyPath.ROOT, chief)::refresh);
    }

    @Override
    void refresh(Parsed parsed) {
        parts.forEach(part -> part.accept(parsed));
    }
}
