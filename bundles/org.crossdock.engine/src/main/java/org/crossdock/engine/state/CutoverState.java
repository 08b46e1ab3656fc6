package org.crossdock.engine.state;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.TableName;

/**
 * What is stored of a cutover: an entry for each stage that it has reached.
 *
 * @param crossing present from the point of no return
 * @param lateWrites sentences on what reached a source after its final position, once that has been looked for
 */
public record CutoverState(
        Intent intent,
        Optional<Crossing> crossing,
        Optional<Opening> opening,
        Optional<List<String>> lateWrites,
        boolean done) {
    public static final String INTENT = "cutover/intent";

    /** Tells the cutover that wrote the intent from any other. */
    public static final String OWNER = "cutover/owner";

    public static final Map<String, String> DONE = Map.of("cutover/done", "");

    private static final String CROSSING = "cutover/crossing";
    private static final String OPENING = "cutover/opening";
    private static final String LATE_WRITES = "cutover/late-writes";

    /** A source's setting from before the fence. */
    public record Fenced(String sourceId, String lineage, String earlier) {
        void write(Fields out) {
            out.with("source", sourceId).with("lineage", lineage).with("earlier", earlier);
        }

        static Fenced read(Fields in) {
            return new Fenced(in.text("source"), in.text("lineage"), in.text("earlier"));
        }
    }

    /** What an abort must undo. Each part is stored before it is done. */
    public record Intent(List<Fenced> fences, boolean reverse) {
        public Map<String, String> entry() {
            return Map.of(
                    INTENT,
                    new Fields()
                            .withList("fences", fences, (item, fence) -> fence.write(item))
                            .with("reverse", reverse)
                            .toString());
        }
    }

    /**
     * All that completing and reporting need, so that neither depends on the sources' catalogs.
     *
     * @param stoppedAt by the target's clock, when the downtime began
     * @param deferred the objects that are still to be made
     */
    public record Crossing(
            Instant stoppedAt,
            Map<String, String> positions,
            List<SchemaObject> deferred,
            List<String> omissions,
            List<String> notes) {
        public Map<String, String> entry() {
            return Map.of(
                    CROSSING,
                    new Fields()
                            .with("stopped-at", stoppedAt)
                            .withMap("positions", positions)
                            .withList("deferred", deferred, CutoverState::writeObject)
                            .withTexts("omissions", omissions)
                            .withTexts("notes", notes)
                            .toString());
        }
    }

    /** The target is ready for the applications. */
    public record Opening(Duration downtime, List<String> notes) {
        public Map<String, String> entry() {
            return Map.of(
                    OPENING,
                    new Fields()
                            .with("downtime", downtime)
                            .withTexts("notes", notes)
                            .toString());
        }
    }

    public static Map<String, String> lateWritesEntry(List<String> sentences) {
        return Map.of(LATE_WRITES, new Fields().withTexts("found", sentences).toString());
    }

    public static Optional<CutoverState> read(Map<String, String> stored) {
        return Entries.find(stored, INTENT)
                .map(intent -> new CutoverState(
                        new Intent(intent.list("fences", Fenced::read), intent.flag("reverse")),
                        Entries.find(stored, CROSSING)
                                .map(in -> new Crossing(
                                        Instant.parse(in.text("stopped-at")),
                                        in.map("positions"),
                                        in.list("deferred", CutoverState::readObject),
                                        in.texts("omissions"),
                                        in.texts("notes"))),
                        Entries.find(stored, OPENING)
                                .map(in -> new Opening(Duration.parse(in.text("downtime")), in.texts("notes"))),
                        Entries.find(stored, LATE_WRITES).map(in -> in.texts("found")),
                        stored.keySet().containsAll(DONE.keySet())));
    }

    /** Why a task in this state must not write to its target. */
    public static Optional<Problem> objection(String task, Map<String, String> stored) {
        if (stored.containsKey(CROSSING)) {
            return Optional.of(new Problem(
                    Problem.Code.CUT_OVER,
                    "Task " + task,
                    "It has been cut over, and its target now belongs to the applications.",
                    "It has ended for good. See its report, or run its reverse task if it has one."));
        }
        return WayBack.read(stored)
                .filter(way -> !way.released())
                .map(way -> new Problem(
                        Problem.Code.STATE_MISMATCH,
                        "Task " + task,
                        "It is the reverse of a task whose cutover is not complete.",
                        "Run cutover on that task again."));
    }

    /** What an onlooker must know, if it is not over. */
    public Optional<String> warning() {
        if (crossing.isPresent()) {
            return Optional.of(
                            "The cutover is past its point of no return, and not complete. If it was cut short, run cutover again.")
                    .filter(any -> !done);
        }
        return Optional.of("A cutover has begun" + (intent.fences().isEmpty() ? "" : ", and has fenced the source")
                + ". If it was cut short, cutover --abort undoes it, as does Abort in the workbench.");
    }

    public List<String> notes() {
        return Stream.concat(
                        crossing.stream().flatMap(passed -> passed.notes().stream()),
                        opening.stream().flatMap(opened -> opened.notes().stream()))
                .toList();
    }

    private static void writeObject(Fields out, SchemaObject object) {
        out.with("kind", object.kind())
                .with("owner", object.id().name())
                .with("detail", object.id().detail())
                .with("noun", object.noun())
                .withTexts("statements", object.statements());
    }

    /** Each is a part of a table or an event, whose name it bears. */
    private static SchemaObject readObject(Fields in) {
        TableName owner = in.table("owner");
        return new SchemaObject(
                new SchemaObject.Id(SchemaObject.Kind.valueOf(in.text("kind")), owner, in.text("detail")),
                in.text("noun"),
                Optional.of(SchemaObject.Id.table(owner)),
                Set.of(),
                in.texts("statements"),
                "",
                Set.of(),
                "");
    }
}
