package org.crossdock.ui.tasks.wizard;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.crossdock.ui.tasks.TableChooser;
import org.crossdock.ui.tasks.model.NewTask;
import org.eclipse.swt.widgets.Composite;
import org.jspecify.annotations.Nullable;

/** Chooses the tables. */
final class TablesStep extends Step {
    private @Nullable TableChooser chooser;

    TablesStep(NewTask draft) {
        super(
                draft,
                "Tables",
                "Tick whole databases or schemas, or single tables. The task's editor takes patterns too.");
    }

    @Override
    void create(Composite parent) {
        chooser = new TableChooser(parent, (source, change) -> {
            draft.changeTables(change);
            enter();
        });
    }

    @Override
    void enter() {
        requireNonNull(chooser).setSources(draft.source().stream().toList());
        draft.source().ifPresent(source -> requireNonNull(chooser).show(Map.of(source.id(), draft.tables())));
        setPageComplete(!draft.tables().include().isEmpty());
    }
}
