package org.crossdock.ui.tasks.wizard;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.crossdock.engine.Preview;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.Previews;
import org.crossdock.ui.tasks.TaskList;
import org.crossdock.ui.tasks.model.ColumnMapping;
import org.crossdock.ui.tasks.model.NewTask;
import org.crossdock.ui.tasks.model.Routing;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CTabFolder;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;

/** Shows what a run would do, and what would make it refuse. */
final class ReviewStep extends Step {
    private Runnable plan = () -> {};
    private boolean run;

    ReviewStep(NewTask draft) {
        super(draft, "Review", "Nothing has been written yet.");
    }

    boolean runsAtOnce() {
        return run;
    }

    @Override
    void create(Composite parent) {
        Label summary = Widgets.named(Widgets.heading(parent, ""), "Plan summary");
        Banner banner = new Banner(parent);
        CTabFolder tabs = Widgets.tabs(parent);
        SashForm split = Widgets.split(Widgets.tab(tabs, "Tables"), SWT.HORIZONTAL);
        Grid<Preview.PlannedTable> tables = new Grid<>(Widgets.side(split), "Planned tables", SWT.BORDER);
        tables.column("Source table", 14, table -> table.source().name().toString())
                .grow(1);
        tables.column("Goes to", 14, table -> table.target().name().toString()).grow(1);
        tables.column("Rows", 8, table -> Units.rough(table.size().rows())).right();
        StyledText script = Widgets.code(Widgets.side(split), "Target DDL");
        Runnable showScript = () ->
                script.setText(tables.selected().map(ColumnMapping::script).orElse(""));
        tables.onSelect(showScript);
        Grid<String> omissions = new Grid<>(Widgets.tab(tabs, "Left behind"), "Left behind", SWT.MULTI | SWT.BORDER);
        omissions
                .column("What is not carried over", 20, omission -> omission)
                .icon(omission -> Optional.of(Icon.WARNING))
                .grow(1);
        omissions.whenEmpty("Nothing.");
        StyledText file = Widgets.code(Widgets.tab(tabs, "Task file"), "Task file");
        Button runNow = Widgets.button(
                parent,
                "&Run it at once; otherwise it opens in the editor, where columns can be mapped",
                SWT.CHECK,
                () -> run = !run);

        Background background = new Background(parent);
        Consumer<Preview> show = preview -> {
            banner.show(preview.problems());
            tables.setRows(preview.tables());
            tables.control().select(0);
            showScript.run();
            omissions.setRows(preview.omissions());
            tabs.getItem(1).setText("Left behind (" + preview.omissions().size() + ")");
            runNow.setEnabled(preview.problems().isEmpty() && !preview.tables().isEmpty());
            run &= runNow.getEnabled();
            runNow.setSelection(run);
            String way = draft.source().orElseThrow().name() + " → "
                    + draft.target().orElseThrow().name() + ": ";
            Widgets.setText(
                    summary,
                    way
                            + (preview.problems().isEmpty()
                                    ? Routing.sized(preview.tables().stream()
                                            .map(Preview.PlannedTable::size)
                                            .toList())
                                    : "a run would be refused. You can still save the task."));
        };
        plan = () -> {
            String text = draft.text();
            Path origin = TaskList.fileFor(draft.name());
            file.setText(text);
            show.accept(new Preview(List.of(), List.of(), List.of()));
            Widgets.setText(summary, "Checking both servers…");
            background.fetch(
                    "Planning " + draft.name(),
                    () -> Previews.of(TaskFile.parse(text, origin)),
                    show,
                    problems -> show.accept(new Preview(List.of(), List.of(), problems)));
        };
    }

    @Override
    void enter() {
        plan.run();
    }
}
