package org.crossdock.ui.tasks;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.Task;
import org.crossdock.ui.browser.Catalogs;
import org.crossdock.ui.connections.Passwords;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.tasks.model.Routing;
import org.eclipse.swt.widgets.Widget;

/** Keeps a task's routing up to date as the task is edited and its servers are read. */
final class LiveRouting {
    private final Catalogs catalogs = Services.get(Catalogs.class);
    private final Background background;
    private final BiConsumer<Task, Routing> listener;
    private Optional<Task> task = Optional.empty();
    private final boolean mayAsk;

    /** @param mayAsk whether reading the servers is worth asking for a password */
    LiveRouting(Widget owner, boolean mayAsk, BiConsumer<Task, Routing> listener) {
        this.mayAsk = mayAsk;
        this.listener = listener;
        background = new Background(owner);
        catalogs.changed().follow(owner, () -> task.ifPresent(this::update));
    }

    void update(Task next) {
        task = Optional.of(next);
        Passwords passwords = Services.get(Passwords.class);
        boolean read = mayAsk || next.sources().stream().map(SourceSpec::server).allMatch(passwords::atHand);
        background.fetch(
                "",
                () -> read ? Routing.of(next, catalogs::of) : Routing.UNKNOWN,
                routing -> listener.accept(next, routing),
                problems -> listener.accept(next, new Routing(List.of(), false, problems)));
    }
}
