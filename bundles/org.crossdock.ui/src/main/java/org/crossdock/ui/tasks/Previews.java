package org.crossdock.ui.tasks;

import org.crossdock.engine.Engine;
import org.crossdock.engine.Preview;
import org.crossdock.task.Task;
import org.crossdock.ui.connections.Passwords;
import org.crossdock.ui.kit.Services;

/** Asks the engine what a task would do. */
public final class Previews {
    private Previews() {}

    /** It blocks, and may ask for passwords. */
    public static Preview of(Task task) {
        Passwords passwords = Services.get(Passwords.class);
        Preview preview =
                passwords.using(task, credentials -> Services.get(Engine.class).preview(task, credentials));
        passwords.doubt(task.servers().toList(), preview.problems());
        return preview;
    }
}
