package org.crossdock.flink;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import org.crossdock.engine.Cluster;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.task.Task;

/** A session cluster of Apache Flink. */
public final class FlinkCluster implements Cluster {
    private static final String RELEASES = "2.";

    /** By name, since the class needs Flink. */
    private static final String MAIN = "org.crossdock.flink.job.MigrationJob";

    private static final int MOST_RESTARTS = 30;

    @Override
    public Job submit(Submission submission) {
        Rest rest = new Rest(submission.url());
        Task task = submission.shipment().task();
        if (task.movesFiles()) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            "Task " + task.name(),
                            "It copies tables of files, which are not spread over a cluster.",
                            "Run it on one machine.")
                    .exception();
        }
        JsonNode overview = overview(rest);
        int slots = slots(rest, overview, task, submission.slots());
        String id = UUID.randomUUID().toString().replace("-", "");
        Brief brief = new Brief(
                "Flink job " + id + " at " + rest.url(),
                submission.shipment(),
                submission.until(),
                submission.throttle().stream().boxed().findAny().orElse(null));
        String jar = upload(rest, brief);
        try {
            rest.post(
                    "/jars/" + jar + "/run",
                    Map.of(
                            "jobId",
                            id,
                            "entryClass",
                            MAIN,
                            "parallelism",
                            slots,
                            "flinkConfiguration",
                            settings(task)));
        } catch (CrossdockException failure) {
            throw notStarted(rest, id, failure.problems().get(0)).exception(failure);
        } finally {
            rest.deleteIfPossible("/jars/" + jar);
        }
        return new FlinkJob(rest, id);
    }

    private static JsonNode overview(Rest rest) {
        JsonNode overview = rest.get("/overview")
                .filter(found -> found.has("flink-version"))
                .orElseThrow(rest::notFlink);
        String version = overview.path("flink-version").asText();
        if (!version.startsWith(RELEASES)) {
            throw rest.problem(
                            Problem.Code.SERVER_SETTING,
                            "It runs Flink " + version + ", and Crossdock needs Flink " + RELEASES
                                    + "x on Java 17 or later.",
                            "Submit to such a cluster, or run the task without one.")
                    .exception();
        }
        return overview;
    }

    /** A job that lacks slots would only wait. */
    private static int slots(Rest rest, JsonNode overview, Task task, OptionalInt asked) {
        int free = overview.path("slots-available").asInt();
        int sources = task.sources().size();
        int slots = asked.orElse(Math.max(
                sources,
                Math.min(
                        Math.min(free, MOST_SLOTS),
                        overview.path("taskmanagers").asInt())));
        if (slots > free) {
            throw rest.problem(
                            Problem.Code.SERVER_SETTING,
                            "The job needs " + slots + (slots == 1 ? " slot" : " slots")
                                    + (asked.isEmpty() && sources > 1 ? ", one for each source" : "")
                                    + ", and the cluster has " + free + " free of "
                                    + overview.path("slots-total").asInt() + ".",
                            "Start another TaskManager or end another job"
                                    + (free == 0 ? "." : ", or ask for at most " + free + "."))
                    .exception();
        }
        return slots;
    }

    private static String upload(Rest rest, Brief brief) {
        String path = rest.upload("/jars/upload", JobJar.pack(brief))
                .orElseThrow(() -> rest.problem(
                                Problem.Code.SERVER_SETTING,
                                "It takes no jobs through its REST API.",
                                "Name a session cluster whose web.submit.enable is true, as it is by default.")
                        .exception())
                .path("filename")
                .asText();
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Only the loss of a worker restarts the job. The engine waits out the databases' outages by itself. */
    private static Map<String, Object> settings(Task task) {
        return Map.of(
                "pipeline.name", "Crossdock: " + task.name(),
                "execution.runtime-mode", "STREAMING",
                "pipeline.closure-cleaner-level", "NONE",
                "restart-strategy.type", "exponential-delay",
                "restart-strategy.exponential-delay.initial-backoff", "1 s",
                "restart-strategy.exponential-delay.max-backoff", "30 s",
                "restart-strategy.exponential-delay.attempts-before-reset-backoff", Integer.toString(MOST_RESTARTS));
    }

    private static Problem notStarted(Rest rest, String id, Problem problem) {
        if (problem.cause().contains("class file version")) {
            return rest.problem(
                    Problem.Code.SERVER_SETTING,
                    "It runs on a Java older than 17.",
                    "Start the cluster on Java 17 or later.");
        }
        return problem.retriable()
                ? rest.problem(
                        problem.code(),
                        problem.cause(),
                        "Job " + id + " may have started all the same: status tells, and stop ends it.")
                : problem;
    }
}
