package org.crossdock.ui.tasks;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.crossdock.engine.Engine;
import org.crossdock.engine.Rehearsal;
import org.crossdock.spi.Problem;
import org.crossdock.task.Task;
import org.crossdock.ui.connections.Passwords;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.ProgressBar;
import org.eclipse.swt.widgets.Spinner;

/** Starts and cancels a rehearsal, and shows what it predicts. Closing its window cancels it. */
final class RehearsalPanel {
    private static final int TICK_MILLIS = 200;

    private final Spinner seconds;
    private final Button start;
    private final Button cancel;
    private final ProgressBar bar;
    private final Label activity;
    private final Banner banner;
    private final StyledText result;
    private final Background background;
    private Optional<Task> task = Optional.empty();
    private Optional<Rehearsal> current = Optional.empty();

    RehearsalPanel(Composite parent) {
        Widgets.hint(
                parent,
                "A rehearsal copies a sample into scratch tables of the target, and removes them again. It loads both servers as the run would.");
        Composite row = Widgets.row(parent, 6);
        seconds = Widgets.number(row, "At &most, s", 1, Rehearsal.MOST_SECONDS, Rehearsal.USUAL_LIMIT.toSeconds());
        start = Widgets.button(row, "Re&hearse", Icon.RUN, () -> task.ifPresent(this::rehearse));
        cancel = Widgets.button(row, "&Stop", Icon.STOP, this::stop);
        bar = Widgets.wide(new ProgressBar(row, SWT.SMOOTH));

        activity = Widgets.named(Widgets.hint(row, ""), "Rehearsal activity");
        banner = new Banner(parent);
        result = Widgets.code(parent, "Forecast");
        background = new Background(parent);
        parent.addListener(SWT.Dispose, event -> stop());
        offer(Optional.empty());
    }

    /** @param ready empty while there is no task that could run */
    void offer(Optional<Task> ready) {
        stop();
        background.forget();
        task = ready;
        end("", "", List.of());
    }

    private void stop() {
        current.ifPresent(Rehearsal::stop);
    }

    private void rehearse(Task ready) {
        Duration limit = Duration.ofSeconds(seconds.getSelection());
        bar.setMaximum((int) limit.toMillis());
        Rehearsal rehearsal = Services.get(Engine.class).rehearsal(ready, Services.get(Passwords.class), limit);
        end("", "", List.of());
        current = Optional.of(rehearsal);
        enable();
        tick(rehearsal, Instant.now());
        background.fetch(
                "Rehearsing " + ready.name(),
                rehearsal::execute,
                forecast -> forecast.ifPresentOrElse(
                        found -> end("Done", String.join("\n\n", found.sentences()), found.warnings()),
                        () -> end("Stopped", "", List.of())),
                problems -> end("Failed", "", problems));
    }

    private void tick(Rehearsal rehearsal, Instant began) {
        if (!bar.isDisposed() && current.equals(Optional.of(rehearsal))) {
            bar.setSelection((int) Duration.between(began, Instant.now()).toMillis());
            Widgets.setText(activity, rehearsal.activity() + "…");
            bar.getDisplay().timerExec(TICK_MILLIS, () -> tick(rehearsal, began));
        }
    }

    private void end(String state, String text, List<Problem> problems) {
        current = Optional.empty();
        bar.setSelection(text.isEmpty() ? 0 : bar.getMaximum());
        Widgets.setText(activity, state);
        result.setText(text);
        banner.show(problems);
        enable();
    }

    private void enable() {
        start.setEnabled(task.isPresent() && current.isEmpty());
        cancel.setEnabled(current.isPresent());
        seconds.setEnabled(current.isEmpty());
    }
}
