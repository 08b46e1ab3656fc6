package org.crossdock.ui.runs;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.LargeDialog;
import org.crossdock.ui.kit.Parts;
import org.eclipse.swt.widgets.Composite;
import org.jspecify.annotations.Nullable;

/** A dialog that sends a request to a task. After a refusal it stays open, with what was entered. */
abstract class RequestDialog extends LargeDialog {
    private final String title;

    private @Nullable Banner refusal;

    RequestDialog(String title, Icon icon) {
        super(title, icon);
        this.title = title;
    }

    abstract void create(Composite body);

    @Override
    protected final void fill(Composite body) {
        create(body);
        refusal = new Banner(body);
    }

    /** Closes the dialog once the request is made, and then goes on with its answer. */
    final <T> void send(Callable<T> request, Consumer<T> then) {
        getButtonBar().setEnabled(false);
        new Background(Parts.window().getShell())
                .fetch(
                        title,
                        request,
                        answer -> {
                            close();
                            then.accept(answer);
                        },
                        problems -> {
                            if (getShell() == null) {
                                Dialogs.report(title, problems);
                            } else {
                                getButtonBar().setEnabled(true);
                                requireNonNull(refusal).show(problems);
                            }
                        });
    }
}
