package org.crossdock.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.progress.TableNews;
import org.crossdock.spi.Problem;

/** Shows a run's progress: redrawn in place on a terminal, and else as lines that suit a log. */
final class ProgressDisplay {
    private static final Duration LINE_INTERVAL = Duration.ofSeconds(5);
    private static final Duration STREAM_LINE_INTERVAL = Duration.ofSeconds(30);

    private final PrintWriter err;
    private final int columns;
    private int drawnLines;
    private int shownNotes;
    private final TableNews tableNews = new TableNews();
    private List<Problem> shownUnfollowed = List.of();
    private List<ShardWait> shownAwaited = List.of();
    private Optional<Problem> shownRetry = Optional.empty();
    private Phase loggedPhase = Phase.NEW;
    private Duration loggedAt = Duration.ZERO;

    /** @param columns the terminal's width, or 0 where the output is no terminal */
    ProgressDisplay(PrintWriter err, int columns) {
        this.err = err;
        this.columns = columns;
    }

    void show(Progress progress) {
        var frame = new StringBuilder(erase());
        news(progress).forEach(line -> frame.append(line).append(System.lineSeparator()));
        if (columns > 0) {
            List<String> lines = new ArrayList<>(List.of(ProgressText.headline(progress)));
            lines.addAll(ProgressText.bars(progress));
            // A line that wrapped could not be erased.
            lines.forEach(line ->
                    frame.append(line, 0, Math.min(line.length(), columns - 1)).append('\n'));
            drawnLines = lines.size();
        } else if (isLineDue(progress)) {
            frame.append(ProgressText.headline(progress)).append(System.lineSeparator());
            loggedPhase = progress.phase();
            loggedAt = progress.elapsed();
        }
        err.append(frame).flush();
    }

    /** Takes the bars away, and prints the notes that are still due. */
    void finish(Progress progress) {
        err.append(erase()).flush();
        news(progress).forEach(err::println);
    }

    /** Prints lines that stay above the bars. */
    void interrupt(List<String> lines) {
        err.append(erase());
        lines.forEach(err::println);
    }

    private boolean isLineDue(Progress progress) {
        if (progress.phase().compareTo(Phase.SCHEMA) < 0 || progress.phase().compareTo(Phase.DONE) >= 0) {
            return false;
        }
        Duration interval =
                progress.phase() == Phase.STREAM && progress.lateTables().isEmpty()
                        ? STREAM_LINE_INTERVAL
                        : LINE_INTERVAL;
        return progress.phase() != loggedPhase
                || progress.elapsed().minus(loggedAt).compareTo(interval) >= 0;
    }

    /** What is said once, and stays on the screen. */
    private List<String> news(Progress progress) {
        List<String> lines = new ArrayList<>();
        progress.notes().stream().skip(shownNotes).forEach(note -> lines.add("Note: " + Text.line(note)));
        shownNotes = progress.notes().size();
        tableNews.in(progress).forEach(line -> lines.add(Text.line(line)));
        if (progress.running() && !progress.unfollowed().equals(shownUnfollowed)) {
            shownUnfollowed = progress.unfollowed();
            lines.addAll(ProgressText.unfollowed(shownUnfollowed));
        }
        if (!progress.awaited().equals(shownAwaited)) {
            shownAwaited = progress.awaited();
            lines.addAll(ProgressText.awaited(shownAwaited));
        }
        if (!progress.retrying().equals(shownRetry)) {
            shownRetry = progress.retrying();
            shownRetry.ifPresent(
                    problem -> lines.add(Text.line("Retrying: " + problem.subject() + ": " + problem.cause())));
        }
        return lines;
    }

    private String erase() {
        String codes = drawnLines == 0 ? "" : "\033[" + drawnLines + "F\033[J";
        drawnLines = 0;
        return codes;
    }
}
