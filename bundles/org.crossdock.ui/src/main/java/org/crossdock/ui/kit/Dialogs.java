package org.crossdock.ui.kit;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.eclipse.jface.dialogs.MessageDialog;
import org.eclipse.jface.dialogs.TitleAreaDialog;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.PixelConverter;
import org.eclipse.jface.resource.JFaceResources;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.FileDialog;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.ui.PlatformUI;

/** The questions and reports that need an answer. */
public final class Dialogs {
    private static final int MOST_NAMES = 15;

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

    /** Heads a large dialog, and returns the one column in its area that takes the content. */
    public static Composite body(TitleAreaDialog dialog, Composite area, String title, Icon icon) {
        area.getShell().setText(title);
        dialog.setTitle(title);
        dialog.setTitleImage(JFaceResources.managerFor(area).create(icon.banner()));
        Composite body = Widgets.grid(new Composite(area, SWT.NONE), 1, Widgets.MARGIN);
        GridDataFactory.fillDefaults()
                .grab(true, true)
                .hint(new PixelConverter(area).convertWidthInCharsToPixels(100), SWT.DEFAULT)
                .applyTo(body);
        return body;
    }

    /** Names for a question, one a line. */
    public static String listed(List<?> names) {
        return names.stream().limit(MOST_NAMES).map(name -> "\n    " + name).collect(joining("", "\n", ""))
                + (names.size() > MOST_NAMES ? "\n    and " + Units.exact(names.size() - MOST_NAMES) + " more" : "");
    }

    public static void report(String title, List<Problem> problems) {
        MessageDialog.openError(
                parent(),
                title,
                Widgets.literal(Failures.text(problems.stream().limit(5).toList())));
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
