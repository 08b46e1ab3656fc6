package org.crossdock.ui.tasks;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.TaskEdits;
import org.crossdock.task.file.TaskText;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Outline;
import org.crossdock.ui.tasks.model.Parsed;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.widgets.Composite;

/** How Hive's tables are replicated, above the paths that result. */
final class HivePage extends EntriesPage {
    HivePage(TaskEditor editor) {
        super(editor, "Hive");
    }

    @Override
    List<Outline.Entry> entries(TaskText yaml) {
        return Outline.replicas(yaml);
    }

    @Override
    void addButtons(Composite bar) {
        Widgets.button(
                bar,
                "&Add table rule",
                () -> append(
                        Outline.REPLICA_RULES,
                        text -> TaskEdits.add(text, Outline.REPLICA_RULES, Fragment.Keys.NONE.with("table", "*.*"))));
    }

    @Override
    boolean previewSpans() {
        return true;
    }

    @Override
    BiConsumer<Parsed, Optional<Outline.Entry>> addPreview(SashForm page, Banner banner) {
        PathsGrid paths = new PathsGrid(Widgets.side(page));
        page.setWeights(58, 42);
        Background planning = Background.oneAtATime(page);
        AtomicReference<Parsed> shown = new AtomicReference<>(Parsed.NOTHING);
        return (parsed, entry) -> {
            if (shown.getAndSet(parsed) != parsed) {
                planning.forget();
                banner.show(parsed.problems());
                parsed.valid()
                        .ifPresentOrElse(
                                task -> planning.fetch(
                                        "Planning " + task.name(),
                                        () -> Previews.of(task),
                                        preview -> paths.show(preview.replicas(), "The task takes no table."),
                                        problems -> {
                                            banner.show(problems);
                                            paths.show(List.of(), "");
                                        }),
                                () -> paths.show(List.of(), "The preview returns once the task has no errors."));
            }
        };
    }
}
