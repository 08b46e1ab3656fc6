package org.crossdock.engine.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.crossdock.engine.OpenChange;
import org.crossdock.engine.state.Journal;
import org.crossdock.engine.state.PendingChange;
import org.crossdock.engine.state.Update;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.SchemaEditor;
import org.crossdock.spi.target.Target;
import org.crossdock.task.StreamOptions;
import org.crossdock.task.Task;

/** Runs a pending change of the target's schema so that a kill at any moment neither loses a statement nor repeats one. */
public record Edits(Task task, Target target, Journal journal) {
    private static final String DECIDE = " with schema-change or in the workbench, and run the task again.";

    /** Finishes what an earlier run left. One that is still held is forgotten: the stream finds it again, under the task's present rules. */
    public void resume(PendingChange change) {
        if (change.status() == PendingChange.Status.HELD) {
            journal.write(new Update(Map.of(), List.of(PendingChange.key(id()))));
            return;
        }
        try (SchemaEditor editor = target.openSchemaEditor()) {
            complete(change, editor);
        }
    }

    public void decide(PendingChange change, OpenChange.Decision decision) {
        boolean failed = change.status() == PendingChange.Status.FAILED;
        List<PendingChange.Step> rest = failed ? change.laterSteps() : List.of();
        if (decision instanceof OpenChange.Decision.Apply) {
            store(change.with(change.steps(), change.course()));
        } else if (change.steps().isEmpty()
                || change.copies() && !failed && decision instanceof OpenChange.Decision.Skip) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            "Task " + task.name(),
                            "The log does not tell what the table holds after this change, so it cannot be passed over.",
                            "Apply it to have the table emptied and copied again, or exclude the table.")
                    .exception();
        } else if (decision instanceof OpenChange.Decision.Replace replace) {
            TableName table = change.steps().get(0).table();
            store(change.with(
                    Stream.concat(
                                    replace.statements().stream().map(sql -> new PendingChange.Step(table, sql)),
                                    rest.stream())
                            .toList(),
                    PendingChange.Course.AMENDED));
        } else if (failed && change.fallbacks().stream().anyMatch(PendingChange.Fallback::rotatesNames)) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            "Task " + task.name(),
                            "This change swaps the names of columns, and after a skip nothing would tell which is which.",
                            "Mend the cause and run the task again, or replace the statement with one that makes the swap.")
                    .exception();
        } else {
            store(change.with(rest, failed ? PendingChange.Course.CUT_SHORT : PendingChange.Course.PASSED_OVER));
        }
    }

    /** Why a change must wait for a decision. */
    public static Optional<String> objection(Task task, boolean risksRows, boolean stoppedByRule) {
        if (risksRows) {
            return Optional.of("That could destroy data in the target that the task did not bring.");
        }
        return stoppedByRule
                ? Optional.of("An event rule says to stop at it.")
                : Optional.of("The task's stream.schema-changes is stop.")
                        .filter(any -> task.stream().schemaChanges() == StreamOptions.SchemaPolicy.STOP);
    }

    public CrossdockException hold(PendingChange change, String reason) {
        store(change.in(PendingChange.Status.HELD, reason));
        return new Problem(
                        Problem.Code.SCHEMA_CHANGE,
                        "Source " + id(),
                        "Its schema changed (" + change.cause() + "). " + reason,
                        "Apply, skip or replace the change" + DECIDE)
                .exception();
    }

    public void complete(PendingChange pending, SchemaEditor editor) {
        PendingChange change = pending;
        if (!change.steps().isEmpty()) {
            editor.lock(task.name());
        }
        if (change.status() == PendingChange.Status.RUNNING
                && !change.detail().equals(digest(change.steps().get(0)))) {
            change = change.with(change.laterSteps(), change.course());
        }
        for (; !change.steps().isEmpty(); change = change.with(change.laterSteps(), change.course())) {
            execute(change, editor);
        }
        Update outcome = change.outcome().without(PendingChange.key(id()));
        journal.write(
                change.course() == PendingChange.Course.AS_DESIGNED
                        ? outcome
                        : outcome.then(new Divergence(task, target, change)
                                .settle(
                                        journal.entries(),
                                        outcome.appliedTo(journal.store().read()))));
    }

    private void execute(PendingChange change, SchemaEditor editor) {
        PendingChange.Step step = change.steps().get(0);
        store(change.in(PendingChange.Status.RUNNING, digest(step)));
        try {
            editor.execute(step.sql());
        } catch (CrossdockException failure) {
            Problem problem = failure.problems().get(0);
            if (problem.retriable()) {
                throw failure;
            }
            store(change.in(PendingChange.Status.FAILED, problem.cause()));
            throw new Problem(
                            Problem.Code.SCHEMA_CHANGE,
                            step.table().toString(),
                            "The target refuses " + step.sql() + " " + problem.cause(),
                            "Mend that on the target, or skip or replace the statement" + DECIDE)
                    .exception(failure);
        }
    }

    private String digest(PendingChange.Step step) {
        return UUID.nameUUIDFromBytes(target.catalog()
                        .describe(List.of(step.table()), target.designer().engine())
                        .toString()
                        .getBytes(UTF_8))
                .toString();
    }

    private void store(PendingChange change) {
        journal.write(change.entry(id()));
    }

    private String id() {
        return journal.entries().sourceId();
    }
}
