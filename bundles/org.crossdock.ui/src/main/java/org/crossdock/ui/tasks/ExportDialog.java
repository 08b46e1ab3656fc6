package org.crossdock.ui.tasks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.crossdock.ui.kit.AtomicFiles;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.LargeDialog;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.runs.Runner;
import org.crossdock.ui.runs.TaskCommand;
import org.crossdock.ui.runs.TaskHolder;
import org.crossdock.ui.tasks.model.Export;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CTabFolder;
import org.eclipse.swt.custom.CTabItem;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.DirectoryDialog;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Text;

/** Shows and writes what a server, or a cluster of DM, needs to run a task. */
public final class ExportDialog extends LargeDialog {
    private final Path original;
    private final List<Export> formats;
    private Export export;
    private String folder;

    private ExportDialog(Path original, List<Export> formats) {
        super("Export for a Server", Icon.EXPORT);
        this.original = original;
        this.formats = formats;
        export = formats.get(0);
        folder = Units.path(Path.of(System.getProperty("user.home"), export.stem() + "-export"));
    }

    static void open(Path file) {
        if (TaskHolder.save(file)) {
            Background.run(
                    "Export " + TaskHolder.nameOf(file),
                    () -> Export.allOf(file),
                    formats -> new ExportDialog(file, formats).open());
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
    protected void fill(Composite body) {
        setMessage("The exported files hold no password.");
        Combo format = Widgets.choice(
                Widgets.row(body, 2),
                "F&or",
                formats.stream().map(Export::format).toList());
        Banner inexpressible = new Banner(body);
        CTabFolder tabs = Widgets.tabs(body);
        ((GridData) tabs.getLayoutData()).heightHint = convertHeightInCharsToPixels(19);

        Composite fields = Widgets.row(body, 3);
        Text command = Widgets.field(fields, "Command", SWT.READ_ONLY);
        Widgets.button(fields, "Co&py", () -> Widgets.copy(export.command()));
        Text place = Widgets.field(fields, "&Folder", SWT.NONE);
        place.setText(folder);
        place.addModifyListener(event -> {
            folder = place.getText().strip();
            enableExport();
        });
        Widgets.button(
                fields,
                "&Browse…",
                () -> Optional.ofNullable(new DirectoryDialog(getShell()).open())
                        .ifPresent(place::setText));
        Label advice = Widgets.hint(body, "");
        Runnable show = () -> {
            for (CTabItem tab : tabs.getItems()) {
                tab.getControl().dispose();
                tab.dispose();
            }
            export.files()
                    .forEach((name, text) ->
                            Widgets.code(Widgets.tab(tabs, name), name).setText(text));
            inexpressible.show(export.problems());
            command.setText(export.command());
            Widgets.setText(advice, export.advice());
        };
        format.select(0);
        show.run();
        format.addListener(SWT.Selection, event -> {
            export = formats.get(format.getSelectionIndex());
            show.run();
            enableExport();
        });
    }

    private void enableExport() {
        getButton(OK).setEnabled(!folder.isEmpty() && export.problems().isEmpty());
    }

    @Override
    protected void createButtonsForButtonBar(Composite parent) {
        createButton(parent, CANCEL, "Cancel", false);
        createButton(parent, OK, "Export", true);
    }

    @Override
    protected void okPressed() {
        Path place = Units.typedPath(folder);
        if (export.files().keySet().stream().map(place::resolve).anyMatch(original::equals)) {
            setErrorMessage("That would overwrite the task itself. Choose another folder.");
            return;
        }
        List<Path> existing = export.files().keySet().stream()
                .map(place::resolve)
                .filter(Files::exists)
                .toList();
        if ((existing.isEmpty()
                        || Dialogs.confirm("Export", "Overwrite these files?" + Dialogs.listed(existing), "Overwrite"))
                && Dialogs.reporting(
                        "Export",
                        () -> export.files().forEach((name, text) -> AtomicFiles.write(place.resolve(name), text)))) {
            super.okPressed();
        }
    }
}
