package org.crossdock.ui.runs;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.Run;
import org.crossdock.engine.progress.CutoverProgress.Gate;
import org.crossdock.engine.progress.CutoverProgress.Step;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Delay;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Drawing;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Header;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Input;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Screen;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.TaskActions;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Spinner;
import org.eclipse.ui.PlatformUI;

/** The cutover of one task: its gates, its steps and the downtime. */
public final class CutoverEditor extends Screen implements TaskHolder {
    private static final String ID = "org.crossdock.ui.cutover";
    private static final int DAY_SECONDS = 86_400;
    private static final int CHANGE_MILLIS = 300;

    private final List<Consumer<CutoverView>> displays = new ArrayList<>();
    private Cutover.Options options = Cutover.Options.DEFAULT;
    private boolean untried;

    public static void open(Path file) {
        if (TaskHolder.save(file)) {
            Parts.open(new Input(ID, "Cut Over: " + TaskHolder.nameOf(file), List.of(file.toString())));
        }
    }

    /** The menu item. */
    public static final class Command extends TaskCommand {
        @Override
        protected void run(Runner runner) {
            open(runner.file());
        }
    }

    @Override
    public Path taskFile() {
        return Path.of(Input.of(this).keys().get(0));
    }

    @Override
    protected void create(Composite parent) {
        Switching switching = Services.get(Runs.class).switching(taskFile());
        options = switching.options();
        createHeader(parent, switching);
        createOptions(parent, switching);
        Banner errors = new Banner(parent);
        displays.add(view -> errors.show(view.problems()));
        Composite tiles = Widgets.row(parent, 3);
        ((GridLayout) tiles.getLayout()).makeColumnsEqualWidth = true;
        displays.add(new Tile<>(tiles, CutoverView::downtime, switching.view())::show);
        displays.add(new Tile<>(tiles, CutoverView::applications, switching.view())::show);
        displays.add(new Tile<>(tiles, CutoverView::position, switching.view())::show);
        SashForm split = Widgets.split(parent, SWT.HORIZONTAL);
        createGates(Widgets.side(split));
        createSteps(Widgets.side(split));
        switching.changed().follow(parent, () -> displays.forEach(display -> display.accept(switching.view())));
        // A screen that comes back with the layout must not ask for passwords unbidden.
        if (!PlatformUI.getWorkbench().isStarting() && switching.view().mayChoose()) {
            switching.dryRun(options);
        }
    }

    private void createHeader(Composite parent, Switching switching) {
        Header header = new Header(parent, Icon.CUTOVER);
        Button dryRun = header.action("Dry Run", Icon.REFRESH, () -> switching.dryRun(options));
        Button start = header.action("Cut Over…", Icon.RUN, () -> confirm(switching));
        Button abort = header.action("Abort", Icon.STOP, () -> switching.abort(runningReverse()));
        header.action(
                "Report…",
                Icon.EXPORT,
                () -> RunActions.saveReport(Services.get(Runs.class).of(taskFile())));
        displays.add(view -> {
            header.show(TaskHolder.nameOf(taskFile()) + " · " + view.summary(), view.activity());
            dryRun.setEnabled(view.mayChoose());
            start.setEnabled(view.mayStart());
            abort.setEnabled(view.mayAbort());
        });
    }

    private void createOptions(Composite parent, Switching switching) {
        Composite row = Widgets.row(parent, 8);
        Button fence = Widgets.button(row, "&Fence the source", SWT.CHECK, () -> {});
        Button reverse = Widgets.button(row, "Stream &back", SWT.CHECK, () -> {});
        fence.setSelection(options.fence());
        reverse.setSelection(options.reverse());
        Spinner limit = Widgets.number(
                row, "&Time limit, s", 1, DAY_SECONDS, options.timeLimit().toSeconds());
        Spinner lag = Widgets.number(
                row, "Most &lag, s", 1, DAY_SECONDS, options.maxLag().toSeconds());
        Spinner verified = Widgets.number(
                row,
                "&Verified within, min",
                0,
                DAY_SECONDS,
                options.verifiedWithin().map(Duration::toMinutes).orElse(0L));
        verified.setToolTipText(
                "Relies on a stored verification up to this old. With 0, the cutover verifies for itself.");
        Delay again = new Delay(row, CHANGE_MILLIS, () -> tryChangedOptions(switching));
        displays.add(view -> {
            if (!again.isPending()) {
                tryChangedOptions(switching);
            }
        });
        for (Control control : List.of(fence, reverse, limit, lag, verified)) {
            control.addListener(control instanceof Spinner ? SWT.Modify : SWT.Selection, event -> {
                options = new Cutover.Options(
                        fence.getSelection(),
                        reverse.getSelection(),
                        Duration.ofSeconds(limit.getSelection()),
                        Duration.ofSeconds(lag.getSelection()),
                        Optional.of(Duration.ofMinutes(verified.getSelection())).filter(age -> !age.isZero()));
                untried = true;
                again.restart();
            });
            displays.add(view -> control.setEnabled(view.mayChoose()));
        }
    }

    private void tryChangedOptions(Switching switching) {
        if (untried && !switching.view().busy()) {
            untried = false;
            switching.dryRun(options);
        }
    }

    private void createGates(Composite side) {
        Grid<Gate> gates = new Grid<>(side, "Gates", SWT.BORDER);
        gates.column("Gate", 17, Gate::name)
                .icon(gate -> Optional.of(gate.problems().isEmpty() ? Icon.OK : Icon.ERROR));
        gates.column("Finding", 20, Gate::finding)
                .wrapped(gate -> gate.problems().isEmpty() ? Tone.TEXT : Tone.DANGER)
                .grow(1);
        gates.whenEmpty("Dry Run tries the gates, and writes nothing.");
        StyledText notes = Widgets.named(
                Widgets.high(Widgets.selectable(side, SWT.V_SCROLL, "muted"), 5 * Drawing.lineHeight(side)), "Notes");
        displays.add(view -> {
            gates.setRows(view.gates());
            if (!notes.getText().equals(view.notes())) {
                notes.setText(view.notes());
            }
        });
    }

    private void createSteps(Composite side) {
        Grid<Step> steps = new Grid<>(side, "Steps", SWT.BORDER);
        steps.column("Step", 35, step -> step.action().title()).icon(step -> switch (step.status()) {
            case WAITING -> Optional.empty();
            case RUNNING -> Optional.of(Icon.RUN);
            case DONE -> Optional.of(Icon.OK);
            case FAILED -> Optional.of(Icon.ERROR);
        });
        steps.column("Time", 7, step -> step.took().isZero() ? "" : Units.lag(step.took()))
                .right();
        steps.column("Detail", 10, Step::detail).tinted(step -> Tone.MUTED).grow(1);
        displays.add(view -> steps.setRows(view.steps()));
    }

    private void confirm(Switching switching) {
        String question = "Cut " + TaskHolder.nameOf(taskFile()) + " over?\n\n"
                + (options.fence()
                        ? "The source is made read-only, and stays so. On MySQL and MongoDB that is the whole server; on PostgreSQL the database's sessions are ended."
                        : "Stop the applications yourself, at the latest when the cutover waits for it.")
                + "\n\nPast the point of no return, the task has ended for good.";
        if (Dialogs.confirm("Cut Over", question, "Cut Over")) {
            switching.execute(options, runningReverse());
        }
    }

    /** The reverse task is listed and started whether or not this screen is still open. */
    private static Consumer<Path> runningReverse() {
        Control window = Parts.window().getShell();
        return file -> Background.onUi(
                window,
                () -> TaskActions.enlist(
                        file, listed -> Services.get(Runs.class).of(listed).start(Run.Until.STOPPED)));
    }
}
