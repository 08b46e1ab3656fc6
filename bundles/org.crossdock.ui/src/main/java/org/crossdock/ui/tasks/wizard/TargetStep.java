package org.crossdock.ui.tasks.wizard;

import static java.util.Objects.requireNonNull;

import org.crossdock.ui.connections.Connection;
import org.crossdock.ui.connections.ConnectionList;
import org.crossdock.ui.tasks.model.NewTask;
import org.eclipse.swt.widgets.Composite;
import org.jspecify.annotations.Nullable;

/** Chooses the server to write to. */
final class TargetStep extends Step {
    private @Nullable ConnectionList list;

    TargetStep(NewTask draft) {
        super(
                draft,
                "Target",
                "Choose the database to write to. A table there that already holds rows is never overwritten.");
    }

    @Override
    void create(Composite parent) {
        list = new ConnectionList(parent, "Target", connection -> {
            draft.setTarget(connection);
            validate();
        });
    }

    @Override
    void enter() {
        requireNonNull(list).select(draft.target().orElse(null));
        validate();
    }

    private void validate() {
        boolean same = draft.target().equals(draft.source());
        setErrorMessage(same ? "This is the source. Choose another connection." : null);
        setMessage(
                draft.target()
                        .filter(Connection::production)
                        .map(target -> target.name() + " is marked as production, and the task will write to it.")
                        .orElse(null),
                WARNING);
        setPageComplete(draft.target().isPresent() && !same);
    }
}
