package org.crossdock.ui.runs;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.crossdock.engine.progress.Unit;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.ui.kit.Shelf;

/** The runs that this workbench has made or watched, which outlive it. */
final class History {
    static final int MOST_RECORDS = 500;
    private static final int MOST_PROBLEMS = 100;

    private final Shelf shelf;
    private final Map<String, RunRecord> records = new ConcurrentHashMap<>();

    History(Path folder) {
        shelf = new Shelf(folder);
        shelf.readAll(History::decode)
                .forEach(run -> records.put(run.id(), run.status().isActive() ? run.with(Status.INTERRUPTED) : run));
    }

    /** The newest first. */
    List<RunRecord> all() {
        return records.values().stream()
                .sorted(Comparator.comparing(RunRecord::started).reversed())
                .toList();
    }

    /** Of this workbench's own. */
    Optional<RunRecord> last(Path file) {
        return all().stream()
                .filter(run -> run.isOurs() && run.taskFile().equals(file))
                .findFirst();
    }

    /** Shows the record without writing it. */
    void update(RunRecord run) {
        records.put(run.id(), run);
    }

    /** Takes back a record that was never written. */
    void drop(RunRecord run) {
        records.remove(run.id());
    }

    /** A history that cannot be written is no reason to fail a migration. */
    void save(RunRecord run) {
        update(run);
        try {
            shelf.write(encode(run));
            all().stream()
                    .skip(MOST_RECORDS)
                    .filter(old -> !old.status().isActive())
                    .forEach(old -> {
                        shelf.delete(old.id());
                        records.remove(old.id());
                    });
        } catch (CrossdockException failure) {
            System.getLogger(History.class.getName()).log(System.Logger.Level.WARNING, failure.getMessage());
        }
    }

    private static Shelf.Card encode(RunRecord run) {
        Shelf.Card card = new Shelf.Card(run.id())
                .with("run", run.run())
                .with("runner", run.runner())
                .with("task", run.taskFile())
                .with("started", run.started())
                .with("took", run.took())
                .with("status", run.status().name())
                .with("rows", run.rows())
                .with("unit", run.unit().name())
                .with("changes", run.changes());
        for (int index = 0; index < Math.min(run.problems().size(), MOST_PROBLEMS); index++) {
            Problem problem = run.problems().get(index);
            String key = "problem." + index;
            card.with(key, problem.code())
                    .with(key + ".subject", problem.subject())
                    .with(key + ".cause", problem.cause())
                    .with(key + ".remedy", problem.remedy())
                    .with(key + ".fix", StatementText.of(problem.fix()));
        }
        return card;
    }

    private static RunRecord decode(Shelf.Card card) {
        List<Problem> problems = IntStream.range(0, MOST_PROBLEMS)
                .mapToObj(index -> "problem." + index)
                .takeWhile(key -> !card.get(key).isEmpty())
                .map(key -> new Problem(
                        Problem.Code.valueOf(card.get(key)),
                        card.get(key + ".subject"),
                        card.get(key + ".cause"),
                        card.get(key + ".remedy"),
                        StatementText.parse(card.get(key + ".fix"))))
                .toList();
        return new RunRecord(
                card.id(),
                card.get("run"),
                card.get("runner"),
                Path.of(card.get("task")),
                Instant.parse(card.get("started")),
                Duration.parse(card.get("took")),
                Status.valueOf(card.get("status")),
                Long.parseLong(card.get("rows")),
                Unit.valueOf(card.get("unit")),
                Long.parseLong(card.get("changes")),
                problems);
    }
}
