package org.crossdock.engine.state;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.engine.OpenChange;
import org.crossdock.spi.schema.TableName;

/**
 * A change of the target's schema on its way. It is stored before its first statement runs, since MySQL cannot commit a
 * statement together with the state.
 *
 * @param cause the source's statement, or what was found
 * @param steps those still to run
 * @param detail for a change that is held or has failed, why; for one that is running, its table before the first step
 * @param copies whether it has tables emptied and copied again, which cannot be passed over
 * @param outcome what is stored once the steps have run
 * @param fallbacks how each table could go on as it was, should the target not come to be as designed
 */
public record PendingChange(
        String cause,
        List<Step> steps,
        Status status,
        String detail,
        Course course,
        boolean copies,
        Update outcome,
        List<Fallback> fallbacks) {

    public record Step(TableName table, String sql) {}

    /** The one line that tells the user of a step, which may hold several statements. */
    public static String note(String sql, boolean ignored) {
        return (ignored ? "Not run, as the task ignores the change: " : "Ran on the target: ")
                + sql.replace(";\n", "; ");
    }

    /** @param columns the name in the target that each column of the source had before */
    public record Fallback(int number, TableName target, Map<String, String> columns) {
        /** Whether each of some columns takes the name of another, so that the target's names cannot tell if that was done. */
        public boolean rotatesNames() {
            return columns.entrySet().stream()
                    .anyMatch(column -> !column.getKey().equals(column.getValue())
                            && Stream.iterate(column.getValue(), name -> columns.getOrDefault(name, ""))
                                    .limit(columns.size())
                                    .anyMatch(column.getKey()::equals));
        }
    }

    public enum Status {
        READY,
        RUNNING,
        HELD,
        FAILED
    }

    public enum Course {
        AS_DESIGNED,
        AMENDED,
        /** A statement that failed was skipped. */
        CUT_SHORT,
        PASSED_OVER
    }

    public static String key(String sourceId) {
        return new Entries(sourceId).key("pending");
    }

    public static Optional<PendingChange> read(String sourceId, Map<String, String> stored) {
        return Entries.find(stored, key(sourceId))
                .map(in -> new PendingChange(
                        in.text("cause"),
                        in.list("steps", step -> new Step(step.table("table"), step.text("sql"))),
                        Status.valueOf(in.text("status")),
                        in.text("detail"),
                        Course.valueOf(in.text("course")),
                        in.flag("copies"),
                        new Update(in.map("entries"), in.texts("removed")),
                        in.list(
                                "fallbacks",
                                table -> new Fallback(
                                        (int) table.number("number"), table.table("target"), table.map("columns")))));
    }

    /** Those of all sources that wait for a decision. */
    public static List<OpenChange> open(Map<String, String> stored) {
        return Entries.sourceIds(stored).stream()
                .flatMap(id -> read(id, stored).stream()
                        .filter(change -> change.status == Status.HELD || change.status == Status.FAILED)
                        .map(change -> new OpenChange(
                                id,
                                change.cause,
                                change.detail,
                                change.steps.stream().map(Step::sql).toList(),
                                change.status == Status.FAILED)))
                .toList();
    }

    public Map<String, String> entry(String sourceId) {
        return Map.of(
                key(sourceId),
                new Fields()
                        .with("cause", cause)
                        .withList(
                                "steps",
                                steps,
                                (item, step) -> item.with("table", step.table()).with("sql", step.sql()))
                        .with("status", status)
                        .with("detail", detail)
                        .with("course", course)
                        .with("copies", copies)
                        .withMap("entries", outcome.entries())
                        .withTexts("removed", outcome.removed())
                        .withList(
                                "fallbacks",
                                fallbacks,
                                (item, table) -> item.with("number", table.number())
                                        .with("target", table.target())
                                        .withMap("columns", table.columns()))
                        .toString());
    }

    public PendingChange in(Status next, String why) {
        return new PendingChange(cause, steps, next, why, course, copies, outcome, fallbacks);
    }

    /** Ready to go on with these steps. */
    public PendingChange with(List<Step> left, Course next) {
        return new PendingChange(cause, left, Status.READY, "", next, copies, outcome, fallbacks);
    }

    public List<Step> laterSteps() {
        return steps.subList(1, steps.size());
    }
}
