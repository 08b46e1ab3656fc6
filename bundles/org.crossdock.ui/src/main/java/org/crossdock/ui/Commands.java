package org.crossdock.ui;

import org.crossdock.task.file.TaskKeys;
import org.crossdock.ui.connections.ConnectionDialog;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Handler;
import org.crossdock.ui.kit.Theme;
import org.crossdock.ui.tasks.TaskActions;
import org.crossdock.ui.tasks.wizard.MigrationWizard;
import org.eclipse.ui.PlatformUI;

/** The handlers of the commands that need no selection. */
public final class Commands {
    private Commands() {}

    public static final class NewMigration extends Handler {
        @Override
        protected void run() {
            MigrationWizard.open();
        }
    }

    public static final class NewConnection extends Handler {
        @Override
        protected void run() {
            ConnectionDialog.add();
        }
    }

    public static final class OpenTask extends Handler {
        @Override
        protected void run() {
            TaskActions.chooseAndOpen();
        }
    }

    public static final class ImportTask extends Handler {
        @Override
        protected void run() {
            TaskActions.chooseAndImport();
        }
    }

    public static final class ShowWelcome extends Handler {
        @Override
        protected void run() {
            Welcome.open();
        }
    }

    public static final class SwitchTheme extends Handler {
        @Override
        protected void run() {
            Theme other = Theme.current() == Theme.DARK ? Theme.LIGHT : Theme.DARK;
            if (Dialogs.offer(
                    "Theme",
                    "Crossdock restarts to switch to the " + TaskKeys.word(other) + " theme.",
                    "Restart",
                    "Cancel")) {
                other.useFromNextStart();
                PlatformUI.getWorkbench().restart(false);
            }
        }
    }
}
