package org.crossdock.ui.kit;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.eclipse.jface.dialogs.MessageDialog;
import org.eclipse.swt.widgets.FileDialog;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.ui.PlatformUI;

/** The questions and reports that need an answer. */
public final class Dialogs {
    private static final int MOST_NAMES = 15;
    private static final int MOST_PROBLEMS = 5;

    private Dialogs() {}

    /** The shell over which a new dialog belongs. */
    public static Shell parent() {
        return PlatformUI.getWorkbench().getModalDialogShellProvider().getShell();
    }

    /** Cancel is the default, so that a stray Enter destroys nothing. */
    public static boolean confirm(String title, String question, String verb) {
        return new MessageDialog(
                                parent(),
                                title,
                                null,
                                Widgets.literal(question),
                                MessageDialog.WARNING,
                                0,
                                "Cancel",
                                verb)
                        .open()
                == 1;
    }

    public static boolean offer(String title, String question, String yes, String no) {
        return new MessageDialog(parent(), title, null, Widgets.literal(question), MessageDialog.QUESTION, 1, no, yes)
                        .open()
                == 1;
    }

    /** Names for a question, one a line. */
    public static String listed(List<?> names) {
        return names.stream().limit(MOST_NAMES).map(name -> "\n    " + name).collect(joining("", "\n", ""))
                + (names.size() > MOST_NAMES ? "\n    and " + Amounts.exact(names.size() - MOST_NAMES) + " more" : "");
    }

    public static void report(String title, List<Problem> problems) {
        MessageDialog.openError(parent(), title, Widgets.literal(Failures.text(problems, MOST_PROBLEMS)));
    }

    /** Runs the action, and tells whether it succeeded. A problem is shown in a dialog. */
    public static boolean reporting(String title, Runnable action) {
        try {
            action.run();
            return true;
        } catch (CrossdockException failure) {
            report(title, failure.problems());
            return false;
        }
    }

    public static Optional<Path> chooseFile(String title, int style, String name) {
        FileDialog dialog = new FileDialog(parent(), style);
        dialog.setText(title);
        dialog.setFileName(name);
        dialog.setOverwrite(true);
        return Optional.ofNullable(dialog.open()).map(Path::of);
    }
}
