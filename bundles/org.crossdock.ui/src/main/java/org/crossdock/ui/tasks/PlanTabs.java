package org.crossdock.ui.tasks;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.crossdock.engine.Preview;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.task.Task;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Failures;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.ColumnMapping;
import org.crossdock.ui.tasks.model.Routing;
import org.crossdock.ui.tasks.model.Verdict;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CTabFolder;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Composite;

/** Checks a task and shows the result: findings, tables, other objects, what is left behind, and a rehearsal. */
public final class PlanTabs {
    private static final int FINDINGS = 0;
    private static final int TABLES = 1;
    private static final int OBJECTS = 2;
    private static final int OMISSIONS = 3;

    private final StyledText destructive;
    private final CTabFolder tabs;
    private final FindingsPanel findings;
    private final Composite ofRows;
    private final Composite ofFiles;
    private final PathsGrid paths;
    private final Scripted<Preview.PlannedTable> tables;
    private final Scripted<Preview.PlannedObject> objects;
    private final Grid<String> omissions;
    private final RehearsalPanel rehearsal;
    private final Background background;

    /** A list, and beside it the statements of the selected row. */
    private record Scripted<T>(Grid<T> grid, Runnable showScript) {
        static <T> Scripted<T> in(Composite parent, String name, String scriptName, Function<T, String> text) {
            SashForm split = Widgets.split(parent, SWT.HORIZONTAL);
            Grid<T> grid = new Grid<>(Widgets.side(split), name, SWT.BORDER);
            StyledText script = Widgets.code(Widgets.side(split), scriptName);
            Runnable showScript = () -> script.setText(grid.selected().map(text).orElse(""));
            grid.onSelect(showScript);
            return new Scripted<>(grid, showScript);
        }

        void show(List<T> rows) {
            grid.setRows(rows);
            grid.control().select(0);
            showScript.run();
        }
    }

    public PlanTabs(Composite parent) {
        destructive = Widgets.named(Widgets.selectable(parent, SWT.NONE, "alert"), "Destructive");
        destructive.setMargins(8, 6, 8, 6);
        tabs = Widgets.tabs(parent);
        findings = new FindingsPanel(Widgets.tab(tabs, "Findings"));
        Composite planned = Widgets.tab(tabs, "Tables");
        ofRows = Widgets.panel(planned, 1);
        ofFiles = Widgets.panel(planned, 1);
        paths = new PathsGrid(ofFiles);
        tables = Scripted.in(ofRows, "Planned tables", "Target DDL", ColumnMapping::script);
        tables.grid()
                .column("Source table", 14, table -> table.source().name().toString())
                .grow(1);
        tables.grid()
                .column("Goes to", 14, table -> table.target().name().toString())
                .grow(1);
        tables.grid()
                .column("Rows", 7, table -> Amounts.rough(table.size().rows()))
                .right();
        tables.grid()
                .column("Chunks", 7, table -> Amounts.exact(table.chunks()))
                .right();
        objects = Scripted.in(
                Widgets.tab(tabs, "Objects"),
                "Planned objects",
                "Object DDL",
                object -> String.join(";\n\n", object.statements()) + ";");
        objects.grid().column("Also made", 20, Preview.PlannedObject::label).grow(1);
        objects.grid().whenEmpty("Nothing but the tables.");
        omissions = new Grid<>(Widgets.tab(tabs, "Left behind"), "Left behind", SWT.MULTI | SWT.BORDER);
        omissions
                .column("What is not carried over", 20, omission -> omission)
                .icon(omission -> Optional.of(Icon.WARNING))
                .grow(1);
        omissions.whenEmpty("Nothing.");
        rehearsal = new RehearsalPanel(Widgets.tab(tabs, "Rehearsal"));
        background = new Background(parent);
    }

    public Composite addTab(String title) {
        return Widgets.tab(tabs, title);
    }

    /** Such as "3 tables, 1.2 GB, in 12 chunks by 4 workers". */
    public static String summary(Preview preview) {
        return Routing.sized(preview.tables().stream()
                        .map(Preview.PlannedTable::size)
                        .toList())
                + (preview.workers() == 0
                        ? ""
                        : ", in " + Amounts.count(preview.chunks(), "chunk") + " by "
                                + Amounts.count(preview.workers(), "worker"));
    }

    /** Reads the task and checks it in the background. */
    public void check(String name, Supplier<Task> reading, Consumer<Preview> done) {
        record Checked(Task task, Preview preview) {}
        show(Preview.refused(List.of()), "Checking…");
        rehearsal.offer(Optional.empty());
        Consumer<Preview> finish = preview -> {
            show(preview, "No blocker and no warning.");
            done.accept(preview);
        };
        background.fetch(
                "Checking " + name,
                () -> {
                    Task task = reading.get();
                    return new Checked(task, Previews.of(task));
                },
                checked -> {
                    rehearsal.offer(Optional.of(checked.task())
                            .filter(task -> checked.preview().problems().isEmpty() && !task.movesFiles()));
                    finish.accept(checked.preview());
                },
                problems -> finish.accept(Preview.refused(problems)));
    }

    private void show(Preview preview, String whenNoFindings) {
        List<Verdict> verdicts = Verdict.of(preview.problems(), preview.warnings());
        destructive.setText(String.join("\n", preview.destructiveSummary(Failures.MOST_SUBJECTS)));
        Widgets.show(destructive, !preview.destructive().isEmpty());
        findings.show(verdicts, whenNoFindings);
        tables.show(preview.tables());
        paths.show(preview.replicas(), "");
        Widgets.show(ofRows, preview.replicas().isEmpty());
        Widgets.show(ofFiles, !preview.replicas().isEmpty());
        objects.show(preview.objects());
        omissions.setRows(preview.omissions());
        tabs.getItem(FINDINGS).setText("Findings (" + verdicts.size() + ")");
        tabs.getItem(OBJECTS).setText("Objects (" + preview.objects().size() + ")");
        tabs.getItem(OMISSIONS).setText("Left behind (" + preview.omissions().size() + ")");
        tabs.setSelection(verdicts.isEmpty() ? TABLES : FINDINGS);
    }
}
