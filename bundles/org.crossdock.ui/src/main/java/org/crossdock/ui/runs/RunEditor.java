package org.crossdock.ui.runs;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.crossdock.engine.Engine;
import org.crossdock.engine.Order;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.CheckProgress;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.progress.TableProgress;
import org.crossdock.engine.progress.Unit;
import org.crossdock.task.Mode;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.connections.Connections;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Fonts;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Header;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Input;
import org.crossdock.ui.kit.Line;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Screen;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.verify.VerifyEditor;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.ui.IWorkbenchCommandConstants;
import org.jspecify.annotations.Nullable;

/** The monitor of one task, whichever machine runs it. */
public final class RunEditor extends Screen implements TaskHolder {
    private static final String ID = "org.crossdock.ui.run";

    private final Runs runs = Services.get(Runs.class);
    private final List<Consumer<RunState>> displays = new ArrayList<>();
    private Optional<Task> task = Optional.empty();
    private boolean takesTables;
    private @Nullable RunState shown;

    private record Reading(Task task, boolean takesTables) {}

    public static void open(Path file) {
        Parts.open(new Input(ID, "Run: " + TaskHolder.nameOf(file), List.of(file.toString())));
    }

    @Override
    public Path taskFile() {
        return Path.of(Input.of(this).keys().get(0));
    }

    @Override
    protected void create(Composite parent) {
        Runner runner = runs.of(taskFile());
        createHeader(parent, runner);
        createWhereabouts(parent, runner);
        PhaseStrip phases = new PhaseStrip(parent);
        displays.add(state -> phases.show(state, mode(), unit()));
        createBanners(parent, runner);
        createFigures(parent, runner.state());
        createCheck(parent);
        TableGrid tables = new TableGrid(parent);
        displays.add(state -> tables.show(state, unit(), mode().streams()));
        createFooter(parent, runner, tables.grid());

        Background reading = new Background(parent);
        Runnable show = () -> {
            RunState state = runner.state();
            displays.forEach(display -> display.accept(state));
        };
        // The sentry tells what is wrong with the file.
        Runnable read = () -> reading.fetch(
                "",
                () -> {
                    Task found = TaskFile.read(taskFile());
                    return new Reading(found, Services.get(Engine.class).takesTables(found));
                },
                found -> {
                    task = Optional.of(found.task());
                    takesTables = found.takesTables();
                    show.run();
                },
                problems -> {});
        Runnable leave = runner.sentry().attend();
        parent.addListener(SWT.Dispose, event -> leave.run());
        Parts.handle(getSite(), IWorkbenchCommandConstants.FILE_REFRESH, () -> true, () -> {
            read.run();
            runner.sentry().refresh(true);
        });
        runs.changed().follow(parent, () -> {
            RunState state = runner.state();
            if (state != shown) {
                if (shown == null
                        || state.status() != shown.status()
                        || !state.unread().equals(shown.unread())) {
                    read.run();
                }
                shown = state;
                show.run();
            }
        });
    }

    private void createWhereabouts(Composite parent, Runner runner) {
        Composite row = Widgets.row(parent, 2);
        Line line = new Line(row, "Runner", Fonts.plain(), Tone.TEXT);
        Button login = Widgets.button(row, "Lo&g In…", () -> runner.sentry().refresh(true));
        displays.add(state -> {
            String whereabouts = state.whereabouts();
            line.show(whereabouts);
            Widgets.show(login, state.needsLogin());
            Widgets.show(row, !whereabouts.isEmpty());
        });
    }

    private void createHeader(Composite parent, Runner runner) {
        Header header = new Header(parent, Icon.MONITOR);
        Button start = header.action("Resume", Icon.RUN, () -> RunActions.start(runner.file()));
        Button pause = header.action("Pause", Icon.PAUSE, () -> RunActions.order(runner, Order.PAUSE));
        Button stop = header.action("Stop", Icon.STOP, () -> RunActions.stop(runner));
        header.action("Verify", Icon.VERIFY, () -> VerifyEditor.open(runner.file()));
        displays.add(state -> {
            Status status = state.status();

            header.show(
                    task.map(Task::name).orElse(TaskHolder.nameOf(runner.file())) + " · " + state.summary(),
                    task.map(RunEditor::route).orElse(""));
            String verb = (state.resumes() && !(unit() == Unit.FILE && state.phase() == Phase.DONE) || status.isActive()
                            ? "Resume"
                            : "Run")
                    + (state.ours() || status.isActive() ? "" : " Here…");
            if (!verb.equals(start.getText())) {
                start.setText(verb);
                start.requestLayout();
            }
            start.setEnabled(state.canStart());
            pause.setEnabled(state.canPause());
            stop.setEnabled(state.canStop());
        });
        Button cutOver = header.action("Cut Over", Icon.CUTOVER, () -> CutoverEditor.open(runner.file()));
        displays.add(state -> cutOver.setEnabled(streams()));
    }

    private void createBanners(Composite parent, Runner runner) {
        Banner errors = new Banner(parent);
        Consumer<Boolean> decide = errors.action("&Decide…", () -> RunActions.decide(runner));
        Banner unfollowed =
                new Banner(parent, "Not followed", "Tables are not followed, so the target lacks their changes");
        Banner mismatches = new Banner(parent, "Mismatches", "Rows of the target are not as the stream wrote them");
        Banner shards = new Banner(parent, "Awaited shards", "A change of schema awaits shards");
        shards.action("Re&lease…", () -> RunActions.release(runner));
        displays.add(state ->
                shards.show(state.awaited().stream().map(ShardWait::problem).toList()));
        displays.add(state -> {
            errors.show(state.shownProblems());
            decide.accept(state.awaitsDecision());
            unfollowed.show(state.unfollowed());
            mismatches.show(state.mismatches());
        });
    }

    private void createCheck(Composite parent) {
        Composite row = Widgets.row(parent, 1);
        Line counts = new Line(row, "Inline check", Fonts.plain(), Tone.MUTED);
        displays.add(state -> {
            Optional<CheckProgress> check = state.progress().flatMap(Progress::check);
            counts.show(check.map(CheckProgress::summary).orElse(""));
            Widgets.show(row, check.isPresent());
        });
    }

    private static String route(Task task) {
        Connections connections = Services.get(Connections.class);
        Function<ServerSpec, String> name = server ->
                connections.describe(server.address().toString(), server).name();
        return task.sources().stream().map(SourceSpec::server).map(name).collect(joining(", ")) + "  →  "
                + name.apply(task.target());
    }

    private void createFigures(Composite parent, RunState first) {
        Composite tiles = Widgets.row(parent, 5);
        ((GridLayout) tiles.getLayout()).makeColumnsEqualWidth = true;
        displays.add(new Tile<>(tiles, state -> Figure.copied(state, unit()), first)::show);
        displays.add(new Tile<>(tiles, Figure::time, first)::show);
        displays.add(
                new Tile<>(tiles, state -> mode().streams() ? Figure.changes(state) : Figure.data(state, unit()), first)
                        .spanning(2)::show);
        displays.add(new Tile<>(tiles, Figure::bottleneck, first)::show);
        Composite charts = Widgets.row(parent, 2);
        displays.add(new Chart(
                charts, Figure::throughput, RunState.Sample::rowsPerSecond, Amounts::rough, Tone.ACCENT, first)::show);
        Chart lag = new Chart(
                charts,
                Figure::lag,
                RunState.Sample::lagMillis,
                millis -> Units.lag(Duration.ofMillis(millis.longValue())),
                Tone.GOOD,
                first);
        displays.add(state -> {
            ((GridLayout) charts.getLayout()).numColumns = mode().streams() ? 2 : 1;
            lag.setVisible(mode().streams());
            lag.show(state);
        });
    }

    private void createFooter(Composite parent, Runner runner, Grid<TableProgress> tables) {
        Composite footer = Widgets.row(parent, 5);
        ThrottleBox throttle = new ThrottleBox(footer, runner);

        Line notes = new Line(footer, "Notes", Fonts.plain(), Tone.MUTED);
        Button add = Widgets.button(footer, "Add Ta&ble…", () -> RunActions.addTable(runner));
        Button again = Widgets.button(
                footer,
                "Copy Table &Again…",
                () -> tables.selected().ifPresent(table -> RunActions.copyAgain(runner, table)));
        Runnable enable = () -> again.setEnabled(tables.selected().isPresent() && canCopyAgain(runner.state()));
        tables.menuItem(
                "Copy Table Again…", () -> canCopyAgain(runner.state()), table -> RunActions.copyAgain(runner, table));
        tables.onSelect(enable);
        displays.add(state -> {
            enable.run();
            boolean over = state.phase() == Phase.CUT_OVER;
            throttle.show(
                    runner.throttle()
                            .orElse(task.map(read -> read.copy().limits().rows())
                                    .orElse(0L)),
                    unit(),
                    !over);
            Widgets.show(add, takesTables && streams());
            Widgets.show(again, takesTables);
            add.setEnabled(state.phase().compareTo(Phase.SCHEMA) > 0 && !over);
            notes.show(state.lastNote());
        });
    }

    private Mode mode() {
        return task.map(Task::mode).orElse(Mode.ALL);
    }

    private Unit unit() {
        return task.filter(Task::movesFiles).isPresent() ? Unit.FILE : Unit.ROW;
    }

    private boolean streams() {
        return task.filter(read -> read.mode().streams()).isPresent();
    }

    /** With no stream the task must stop for it, which only its own workbench can undo. */
    private boolean canCopyAgain(RunState state) {
        return takesTables && state.phase() != Phase.CUT_OVER && (streams() || !state.isElsewhere());
    }
}
