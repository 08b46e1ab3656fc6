package org.crossdock.engine.files;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.crossdock.engine.PlannedReplica;
import org.crossdock.engine.PlannedReplica.Action;
import org.crossdock.engine.PlannedReplica.Move;
import org.crossdock.engine.Preview;
import org.crossdock.engine.Preview.Destruction;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.files.Location;
import org.crossdock.spi.files.ReplicationMode;

/** Works out what a run would do to each table. */
record Outlook(Jobs jobs, Workers workers) {
    private static final String EVENT = "EVENT";
    private static final int MOST_PARTS = 100;

    /** @param resumed whether an unfinished run has been through the table */
    Preview preview(Predicate<Job> resumed) {
        List<PlannedReplica> replicas =
                jobs.all().stream().map(job -> plan(job, resumed.test(job))).toList();
        return new Preview(
                List.of(),
                List.of(),
                workers.count(),
                replicas.stream().flatMap(Outlook::destruction).toList(),
                List.of(),
                replicas.stream().flatMap(table -> table.problems().stream()).toList(),
                replicas.stream().flatMap(this::warning).toList(),
                replicas);
    }

    private PlannedReplica plan(Job job, boolean resumed) {
        Surveyor surveyor = new Surveyor(job, jobs, workers);
        try {
            return surveyor.table()
                    .map(table -> plan(surveyor.live(table).due(resumed)))
                    .orElseGet(() -> PlannedReplica.bare(
                            job.sourceId(),
                            job.from(),
                            job.to(),
                            job.replica().isPresent() ? Action.DROP : Action.UNCHANGED,
                            List.of()));
        } catch (CrossdockException failure) {
            return PlannedReplica.bare(job.sourceId(), job.from(), job.to(), Action.FAIL, job.problems(failure));
        }
    }

    private static PlannedReplica plan(Survey survey) {
        Job job = survey.job();
        Layout layout = new Layout(survey, EVENT);
        Map<List<Location>, Move> moves = new LinkedHashMap<>();
        Consumer<Move> add = move -> moves.putIfAbsent(List.of(move.from(), move.to()), move);
        survey.parts().stream().limit(MOST_PARTS).forEach(part -> {
            part.folder()
                    .or(() -> job.base(survey.table()))
                    .ifPresent(from -> layout.location(part)
                            .ifPresent(to ->
                                    add.accept(new Move(part.name().isEmpty() ? "Table" : part.name(), from, to))));
            part.schema()
                    .ifPresent(schema -> add.accept(new Move(
                            "Avro schema",
                            schema.location(),
                            layout.schema(part).orElseThrow())));
        });
        Action action = survey.upToDate()
                ? Action.UNCHANGED
                : survey.replica().isEmpty()
                        ? Action.CREATE
                        : job.mode() == ReplicationMode.FULL_OVERWRITE ? Action.OVERWRITE : Action.UPDATE;
        return new PlannedReplica(
                job.sourceId(),
                job.from(),
                job.to(),
                action,
                survey.partitions().size(),
                survey.dropped().size(),
                survey.amount().files(),
                survey.amount().bytes(),
                List.copyOf(moves.values()),
                List.of());
    }

    private static Stream<Destruction> destruction(PlannedReplica table) {
        if (table.action() == Action.OVERWRITE) {
            return Stream.of(
                    new Destruction(Destruction.Kind.RECREATE, table.target().toString()));
        }
        return table.action() == Action.DROP || table.dropped() > 0
                ? Stream.of(new Destruction(
                        Destruction.Kind.DROP,
                        table.target() + (table.dropped() == 0 ? "" : " (" + table.dropped() + " of its partitions)")))
                : Stream.empty();
    }

    private Stream<Problem> warning(PlannedReplica table) {
        return jobs.task().target().isRemote()
                        && table.moves().stream().anyMatch(move -> move.to().isLocal())
                ? Stream.of(
                        new Problem(
                                Problem.Code.SERVER_SETTING,
                                table.target().toString(),
                                "Its files go to this machine's disk, and its catalog is on another machine.",
                                "Unless its readers mount that folder too, give it a location on a file system that they share."))
                : Stream.empty();
    }
}
