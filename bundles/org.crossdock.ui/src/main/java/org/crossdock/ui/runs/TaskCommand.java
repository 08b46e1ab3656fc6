package org.crossdock.ui.runs;

import java.util.Optional;
import org.crossdock.engine.Order;
import org.crossdock.engine.Run;
import org.crossdock.ui.kit.Handler;
import org.crossdock.ui.kit.Services;
import org.eclipse.ui.PlatformUI;
import org.jspecify.annotations.Nullable;

/** A menu item that applies to the current task. Those of runs are nested here. */
public abstract class TaskCommand extends Handler {
    protected abstract void run(Runner runner);

    protected boolean appliesTo(RunState state) {
        return true;
    }

    @Override
    public final void setEnabled(@Nullable Object context) {
        setBaseEnabled(current().filter(runner -> appliesTo(runner.state())).isPresent());
    }

    @Override
    protected final void run() {
        current().ifPresent(this::run);
    }

    private static Optional<Runner> current() {
        return PlatformUI.getWorkbench().getWorkbenchWindowCount() == 0
                ? Optional.empty()
                : TaskHolder.current().map(Services.get(Runs.class)::of);
    }

    /** Runs or resumes. */
    public static final class Start extends TaskCommand {
        @Override
        protected boolean appliesTo(RunState state) {
            return state.canStart();
        }

        @Override
        protected void run(Runner runner) {
            RunActions.start(runner.file());
        }
    }

    /** Runs until the target holds all that the source has committed by now. */
    public static final class CatchUp extends TaskCommand {
        @Override
        protected boolean appliesTo(RunState state) {
            return state.canStart() && !state.status().isActive();
        }

        @Override
        protected void run(Runner runner) {
            RunActions.start(runner.file(), Run.Until.CAUGHT_UP);
        }
    }

    public static final class Report extends TaskCommand {
        @Override
        protected void run(Runner runner) {
            RunActions.saveReport(runner);
        }
    }

    public static final class Pause extends TaskCommand {
        @Override
        protected boolean appliesTo(RunState state) {
            return state.canPause();
        }

        @Override
        protected void run(Runner runner) {
            RunActions.order(runner, Order.PAUSE);
        }
    }

    public static final class Stop extends TaskCommand {
        @Override
        protected boolean appliesTo(RunState state) {
            return state.canStop();
        }

        @Override
        protected void run(Runner runner) {
            RunActions.stop(runner);
        }
    }

    public static final class Monitor extends TaskCommand {
        @Override
        protected void run(Runner runner) {
            RunEditor.open(runner.file());
        }
    }

    public static final class Reset extends TaskCommand {
        @Override
        protected boolean appliesTo(RunState state) {
            return !state.status().isActive();
        }

        @Override
        protected void run(Runner runner) {
            RunActions.reset(runner);
        }
    }
}
