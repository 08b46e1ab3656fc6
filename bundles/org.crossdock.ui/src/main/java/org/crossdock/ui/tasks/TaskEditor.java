package org.crossdock.ui.tasks;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.CrossdockException;
import org.crossdock.task.Task;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.browser.Catalogs;
import org.crossdock.ui.browser.Node;
import org.crossdock.ui.kit.AtomicFiles;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Header;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Input;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.runs.RunActions;
import org.crossdock.ui.runs.RunEditor;
import org.crossdock.ui.runs.RunState;
import org.crossdock.ui.runs.Runs;
import org.crossdock.ui.runs.TaskHolder;
import org.crossdock.ui.tasks.model.Outline;
import org.crossdock.ui.tasks.model.Parsed;
import org.crossdock.ui.tasks.model.TableChoice;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CTabFolder;
import org.eclipse.swt.layout.FillLayout;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.ui.IWorkbenchCommandConstants;
import org.eclipse.ui.PartInitException;
import org.eclipse.ui.forms.editor.FormEditor;
import org.jspecify.annotations.Nullable;

/** Edits a task file, through forms or as YAML. */
public final class TaskEditor extends FormEditor implements TaskHolder {
    private static final String ID = "org.crossdock.ui.task";

    private final TaskList tasks = Services.get(TaskList.class);
    private final YamlPage yaml = new YamlPage(this);
    private final List<TaskPage> taskPages = new ArrayList<>();
    private @Nullable TaskDocument document;

    static TaskEditor open(Path file) {
        return (TaskEditor) Parts.open(new Input(ID, String.valueOf(file.getFileName()), List.of(file.toString())));
    }

    @Override
    public Path taskFile() {
        return Path.of(Input.of(this).keys().get(0));
    }

    TaskDocument document() {
        return requireNonNull(document);
    }

    void showLine(int line) {
        setActivePage(yaml.getId());
        yaml.select(line);
    }

    /** Goes to the page on which a part of the task is edited. */
    void reveal(KeyPath place) {
        for (TaskPage page : taskPages) {
            if (page.reveal(place)) {
                setActivePage(page.getId());
                return;
            }
        }
    }

    void addTables(List<Node> nodes) {
        Dialogs.reporting(
                "Add Tables",
                () -> nodes.stream()
                        .collect(Collectors.groupingBy(Node::connection))
                        .forEach((connection, picked) -> {
                            Task task = TaskFile.parse(document().document().get(), taskFile());
                            if (task.sources().stream().anyMatch(source -> connection.reaches(source.server()))
                                    || Dialogs.offer(
                                            "Add Source",
                                            task.name() + " does not read from " + connection.name()
                                                    + ". Add it as a source? The task's patterns apply to every source.",
                                            "Add Source",
                                            "Cancel")) {
                                document()
                                        .edit(text -> TableChoice.addFrom(
                                                text,
                                                taskFile(),
                                                connection,
                                                picked.stream()
                                                        .flatMap(node -> node.patterns().stream())
                                                        .toList()));
                                reveal(KeyPath.of("tables"));
                            }
                        }));
    }

    @Override
    protected Composite createPageContainer(Composite parent) {
        setPartName(getEditorInput().getName());
        TaskDocument text = new TaskDocument(parent, taskFile());
        document = text;
        Composite whole = Widgets.grid(new Composite(parent, SWT.NONE), 1, 0);
        ((GridLayout) whole.getLayout()).verticalSpacing = 0;
        Composite top = Widgets.wide(Widgets.grid(new Composite(whole, SWT.NONE), 1, Widgets.MARGIN));
        createHeader(top);
        Banner banner = new Banner(top);
        try {
            text.load();
        } catch (CrossdockException failure) {
            banner.show(failure.problems());
        }
        text.changed().follow(whole, () -> {
            if (tasks.findings().stream().noneMatch(TaskList.Finding::inFile)
                    && !text.parsed().problems().isEmpty()) {
                Parts.raise(ProblemsView.ID);
            }
            tasks.report(taskFile(), text.parsed().problems());
        });
        text.touched().follow(whole, () -> firePropertyChange(PROP_DIRTY));
        whole.addListener(SWT.Dispose, event -> {
            tasks.report(taskFile(), List.of());
            tasks.checked(taskFile(), List.of());
        });
        Parts.handle(getSite(), IWorkbenchCommandConstants.EDIT_UNDO, () -> true, () -> text.travel(true));
        Parts.handle(getSite(), IWorkbenchCommandConstants.EDIT_REDO, () -> true, () -> text.travel(false));
        Parts.handle(getSite(), IWorkbenchCommandConstants.FILE_REFRESH, () -> true, this::refresh);
        TableDrop.accept(whole, point -> Optional.of(taskFile()));
        Composite container = Widgets.fill(new Composite(whole, SWT.NONE));
        container.setLayout(new FillLayout());
        return super.createPageContainer(container);
    }

    private void createHeader(Composite parent) {
        Header header = new Header(parent, Icon.TASK);
        Button check = header.action("Check…", Icon.OK, () -> CheckDialog.open(taskFile()));
        Button run = header.action("Run", Icon.RUN, () -> RunActions.start(taskFile()));
        header.action("Monitor", Icon.MONITOR, () -> RunEditor.open(taskFile()));
        Button export = header.action("Export…", Icon.EXPORT, () -> ExportDialog.open(taskFile()));
        Runs runs = Services.get(Runs.class);
        Runnable refresh = () -> {
            Parsed parsed = document().parsed();
            RunState state = runs.of(taskFile()).state();
            String remark = state.isLocal() ? state.summary() + "; edits apply from the next run" : state.summary();
            String errors = Amounts.count(parsed.problems().size(), "error") + ": see Problems, or the YAML page";
            header.show(
                    parsed.task().map(Task::name).orElse(TaskHolder.nameOf(taskFile())),
                    (parsed.problems().isEmpty() ? remark : errors) + " · " + Units.path(taskFile()));
            run.setEnabled(parsed.valid().isPresent() && !state.status().isActive());
            export.setEnabled(parsed.valid().isPresent());
            check.setEnabled(parsed.valid().isPresent());
        };
        document().changed().follow(parent, refresh);
        runs.changed().follow(parent, refresh);
    }

    @Override
    protected void addPages() {
        Widgets.roomy((CTabFolder) getContainer());
        boolean files = Parsed.NOTHING
                .next(document().document().get(), taskFile())
                .yaml()
                .filter(Outline::movesFiles)
                .isPresent();
        taskPages.addAll(List.of(
                new OverviewPage(this),
                new TablesPage(this),
                files ? new HivePage(this) : new ColumnsPage(this),
                new RulesPage(this),
                new OptionsPage(this),
                yaml));
        try {
            for (TaskPage page : taskPages) {
                addPage(page);
            }
        } catch (PartInitException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    protected void pageChange(int index) {
        document().flushDrafts();
        super.pageChange(index);
    }

    @Override
    public void setFocus() {
        super.setFocus();
        Dialogs.reporting("Reading the task", () -> {
            if (!isDirty() && document().isStale()) {
                document().load();
            }
        });
    }

    private void refresh() {
        document().parsed().task().ifPresent(task -> task.servers().forEach(Services.get(Catalogs.class)::refresh));
        document().changed().fire();
    }

    @Override
    public boolean isDirty() {
        return document != null && document.isDirty();
    }

    @Override
    public void doSave(IProgressMonitor monitor) {
        document().flushDrafts();
        boolean failed = isDirty()
                && !Dialogs.reporting("Save", () -> {
                    if (!document().isStale()
                            || Dialogs.confirm(
                                    "Save",
                                    "Another program has changed " + taskFile() + ". Overwrite its changes?",
                                    "Overwrite")) {
                        document().save();
                    }
                });
        monitor.setCanceled(failed || isDirty());
        firePropertyChange(PROP_DIRTY);
    }

    @Override
    public boolean isSaveAsAllowed() {
        return true;
    }

    @Override
    public void doSaveAs() {
        document().flushDrafts();
        Dialogs.chooseFile("Save Task As", SWT.SAVE, getEditorInput().getName())
                .ifPresent(file -> Dialogs.reporting("Save As", () -> {
                    AtomicFiles.write(file, document().document().get());
                    TaskActions.open(file, opened -> {});
                }));
    }
}
