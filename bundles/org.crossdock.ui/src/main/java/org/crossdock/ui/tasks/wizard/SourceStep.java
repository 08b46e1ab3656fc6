package org.crossdock.ui.tasks.wizard;

import static java.util.Objects.requireNonNull;

import org.crossdock.ui.connections.ConnectionList;
import org.crossdock.ui.tasks.model.NewTask;
import org.eclipse.swt.widgets.Composite;
import org.jspecify.annotations.Nullable;

/** Chooses the server to read from. */
final class SourceStep extends Step {
    private @Nullable ConnectionList list;

    SourceStep(NewTask draft) {
        super(draft, "Source", "Choose the database to migrate. It stays in use while it is copied.");
    }

    @Override
    void create(Composite parent) {
        list = new ConnectionList(parent, "Source", connection -> {
            draft.setSource(connection);
            setPageComplete(true);
        });
    }

    @Override
    void enter() {
        requireNonNull(list).select(draft.source().orElse(null));
        setPageComplete(draft.source().isPresent());
    }
}
