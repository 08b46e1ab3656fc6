package org.crossdock.ui.runs;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.crossdock.engine.progress.CheckProgress;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.progress.TableProgress;
import org.crossdock.spi.Problem;
import org.crossdock.task.Mode;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.connections.Connections;
import org.crossdock.ui.connections.Passwords;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Delay;
import org.crossdock.ui.kit.Dialogs;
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
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Listener;
import org.eclipse.swt.widgets.Widget;
import org.eclipse.ui.IWorkbenchCommandConstants;
import org.jspecify.annotations.Nullable;

/** The monitor of one task. It also watches a run on another machine, through the progress in the target. */
public final class RunEditor extends Screen implements TaskHolder {
    private static final String ID = "org.crossdock.ui.run";
    private static final int POLL_MILLIS = 2000;

    private final Runs runs = Services.get(Runs.class);
    private final List<Consumer<RunState>> displays = new ArrayList<>();
    private Optional<Task> task = Optional.empty();
    private List<Problem> readingProblems = List.of();
    private @Nullable RunState shown;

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
        PhaseStrip phases = new PhaseStrip(parent);
        displays.add(state -> phases.show(state, task.map(Task::mode).orElse(Mode.ALL)));
        createBanners(parent, runner);
        createFigures(parent, runner.state());
        createCheck(parent);
        TableGrid tables = new TableGrid(parent);
        displays.add(tables::show);
        createFooter(parent, runner, tables.grid());

        Reader reader = new Reader(parent, runner);
        displays.add(reader::pollWhileElsewhere);
        parent.addListener(SWT.Dispose, event -> runner.stopWatching());
        Parts.handle(getSite(), IWorkbenchCommandConstants.FILE_REFRESH, () -> true, () -> reader.read(true));
        runs.changed().follow(parent, () -> {
            if (runner.state() != shown) {
                boolean restarted = shown == null
                        || runner.state().status().isActive() && !shown.status().isActive();
                show(runner.state());
                if (restarted) {
                    reader.read(false);
                }
            }
        });
    }

    private void show(RunState state) {
        shown = state;
        displays.forEach(display -> display.accept(state));
    }

    private void createHeader(Composite parent, Runner runner) {
        Header header = new Header(parent, Icon.MONITOR);
        Button start = header.action("Resume", Icon.RUN, () -> RunActions.start(runner.file()));
        Button pause = header.action("Pause", Icon.PAUSE, () -> runner.setPaused(true));
        Button stop = header.action("Stop", Icon.STOP, runner::stop);
        header.action("Verify", Icon.VERIFY, () -> VerifyEditor.open(runner.file()));
        displays.add(state -> {
            Status status = state.status();
            String hint = state.progress().isEmpty() && state.resumes() && !status.isActive()
                    ? " · F5 reads the progress from the target"
                    : "";
            header.show(
                    task.map(Task::name).orElse(TaskHolder.nameOf(runner.file())) + " · " + state.summary(),
                    task.map(RunEditor::route).orElse("") + hint);
            String verb = state.resumes() || status.isActive() ? "Resume" : "Run";
            if (!verb.equals(start.getText())) {
                start.setText(verb);
                start.requestLayout();
            }
            start.setEnabled(!state.isLive() || status == Status.PAUSED);
            pause.setEnabled(runner.canPause());
            stop.setEnabled(status.isActive() && status != Status.STOPPING);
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
            errors.show(
                    state.shownProblems().isEmpty() && !state.status().isActive()
                            ? readingProblems
                            : state.shownProblems());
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
        displays.add(new Tile<>(tiles, Figure::copied, first)::show);
        displays.add(new Tile<>(tiles, Figure::time, first)::show);
        displays.add(new Tile<>(tiles, Figure::changes, first).spanning(2)::show);
        displays.add(new Tile<>(tiles, Figure::bottleneck, first)::show);
        Composite charts = Widgets.row(parent, 2);
        displays.add(new Chart(
                charts, Figure::throughput, RunState.Sample::rowsPerSecond, Units::rough, Tone.ACCENT, first)::show);
        displays.add(new Chart(
                charts,
                Figure::lag,
                RunState.Sample::lagMillis,
                millis -> Units.lag(Duration.ofMillis(millis.longValue())),
                Tone.GOOD,
                first)::show);
    }

    private void createFooter(Composite parent, Runner runner, Grid<TableProgress> tables) {
        Composite footer = Widgets.row(parent, 5);
        Widgets.label(footer, "Thr&ottle");
        Combo throttle = Widgets.named(new Combo(footer, SWT.DROP_DOWN), "Throttle");
        throttle.setItems(Throttle.CHOICES.toArray(String[]::new));
        throttle.setText(Throttle.text(runner.throttle()));
        throttle.setToolTipText("Choose a limit, or type rows a second and press Enter");
        Listener apply = event -> {
            String typed = throttle.getText();
            throttle.setText(Throttle.text(runner.throttle()));
            Dialogs.reporting("Throttle", () -> runner.setThrottle(Throttle.parse(typed)));
            throttle.setText(Throttle.text(runner.throttle()));
        };
        IntStream.of(SWT.Selection, SWT.DefaultSelection, SWT.FocusOut)
                .forEach(type -> throttle.addListener(type, apply));
        throttle.addListener(SWT.MouseWheel, event -> event.doit = false);

        Line notes = new Line(footer, "Notes", Fonts.plain(), Tone.MUTED);
        Button add = Widgets.button(footer, "Add Ta&ble…", () -> RunActions.addTable(runner));
        Button again = Widgets.button(
                footer,
                "Copy Table &Again…",
                () -> tables.selected().ifPresent(table -> RunActions.copyAgain(runner, table)));
        tables.menuItem("Copy Table Again…", table -> RunActions.copyAgain(runner, table));
        Runnable enable = () -> again.setEnabled(
                tables.selected().isPresent() && (streams() || runner.state().status() != Status.ELSEWHERE));
        tables.onSelect(enable);
        displays.add(state -> {
            enable.run();
            throttle.setEnabled(state.status() != Status.ELSEWHERE);
            add.setEnabled(streams() && state.phase().compareTo(Phase.SCHEMA) > 0);
            notes.show(state.lastNote());
        });
    }

    private boolean streams() {
        return task.filter(read -> read.mode().streams()).isPresent();
    }

    /** Reads the task, and the progress in its target while this workbench does not run it. */
    private final class Reader {
        private final Runner runner;
        private final Background background;
        private final Delay poll;

        Reader(Widget owner, Runner runner) {
            this.runner = runner;
            background = new Background(owner);
            poll = new Delay(owner, POLL_MILLIS, () -> read(false));
        }

        void read(boolean mayAsk) {
            background.fetch(
                    "",
                    () -> TaskFile.read(runner.file()),
                    read -> {
                        task = Optional.of(read);
                        done(List.of());
                        if (!runner.state().status().isActive()
                                && (mayAsk || Services.get(Passwords.class).atHand(read.target()))) {
                            background.fetch("", () -> runner.readStatus(read), state -> {}, this::done);
                        }
                    },
                    this::done);
        }

        private void done(List<Problem> problems) {
            readingProblems = problems;
            show(runner.state());
        }

        void pollWhileElsewhere(RunState state) {
            if (state.status() == Status.ELSEWHERE && !poll.isPending()) {
                poll.restart();
            }
        }
    }
}
