package org.crossdock.ui.tasks;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.crossdock.task.file.ServerExport;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.kit.AtomicFiles;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.runs.Runner;
import org.crossdock.ui.runs.TaskCommand;
import org.crossdock.ui.runs.TaskHolder;
import org.eclipse.jface.dialogs.TitleAreaDialog;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CTabFolder;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.DirectoryDialog;
import org.eclipse.swt.widgets.Text;

/** Shows and writes what a server needs to run a task. */
public final class ExportDialog extends TitleAreaDialog {
    private final Path original;
    private final ServerExport export;
    private String folder;

    private ExportDialog(Path original, ServerExport export) {
        super(Dialogs.parent());
        this.original = original;
        this.export = export;
        folder = Units.path(Path.of(System.getProperty("user.home"), export.stem() + "-export"));
        setHelpAvailable(false);
    }

    static void open(Path file) {
        if (TaskHolder.save(file)) {
            Background.run(
                    "Export " + TaskHolder.nameOf(file),
                    () -> ServerExport.of(TaskFile.text(file), file),
                    export -> new ExportDialog(file, export).open());
        }
    }

    /** The menu item. */
    public static final class Command extends TaskCommand {
        @Override
        protected void run(Runner runner) {
            ExportDialog.open(runner.file());
        }
    }

    @Override
    protected boolean isResizable() {
        return true;
    }

    @Override
    protected Control createDialogArea(Composite parent) {
        Composite area = (Composite) super.createDialogArea(parent);
        Composite body = Dialogs.body(this, area, "Export for a Server", Icon.EXPORT);
        setMessage("The exported files hold no password. A run there goes on from where a run here stopped.");
        CTabFolder tabs = Widgets.tabs(body);
        ((GridData) tabs.getLayoutData()).heightHint = convertHeightInCharsToPixels(19);
        files().forEach((name, text) ->
                Widgets.code(Widgets.tab(tabs, name), name).setText(text));

        Composite fields = Widgets.row(body, 3);
        Widgets.field(fields, "Command", SWT.READ_ONLY).setText(export.command());
        Widgets.button(fields, "Co&py", () -> Widgets.copy(export.command()));
        Text place = Widgets.field(fields, "&Folder", SWT.NONE);
        place.setText(folder);
        place.addModifyListener(event -> {
            folder = place.getText().strip();
            getButton(OK).setEnabled(!folder.isEmpty());
        });
        Widgets.button(
                fields,
                "&Browse…",
                () -> Optional.ofNullable(new DirectoryDialog(getShell()).open())
                        .ifPresent(place::setText));
        Widgets.hint(
                body,
                (export.variables().isEmpty()
                                ? ""
                                : "On the server, set " + String.join(" and ", export.variables()) + ". ")
                        + (export.files().isEmpty()
                                ? ""
                                : "It also needs "
                                        + export.files().stream()
                                                .map(Path::toString)
                                                .collect(joining(", ")) + ". ")
                        + "For the systemd unit, put the task and its .env file in /etc/crossdock.");
        return area;
    }

    @Override
    protected void createButtonsForButtonBar(Composite parent) {
        createButton(parent, CANCEL, "Cancel", false);
        createButton(parent, OK, "Export", true);
    }

    @Override
    protected void okPressed() {
        Path place = Units.typedPath(folder);
        if (place.resolve(export.taskFile()).equals(original)) {
            setErrorMessage("That would overwrite the task itself. Choose another folder.");
            return;
        }
        List<Path> existing = files().keySet().stream()
                .map(place::resolve)
                .filter(Files::exists)
                .toList();
        if ((existing.isEmpty()
                        || Dialogs.confirm("Export", "Overwrite these files?" + Dialogs.listed(existing), "Overwrite"))
                && Dialogs.reporting(
                        "Export",
                        () -> files().forEach((name, text) -> AtomicFiles.write(place.resolve(name), text)))) {
            super.okPressed();
        }
    }

    private Map<String, String> files() {
        Map<String, String> files = new LinkedHashMap<>();
        files.put(export.taskFile(), export.text());
        files.put(export.environmentFile(), export.environment());
        files.put(export.unitFile(), export.unit());
        return files;
    }
}
