package org.crossdock.databases.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.crossdock.engine.Engine;
import org.crossdock.engine.OpenChange;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.Preview;
import org.crossdock.engine.Run;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.servers.compare.Comparison;
import org.crossdock.spi.Problem;
import org.crossdock.task.Credentials;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskEdits;
import org.crossdock.task.file.TaskFile;

/** A task between two new databases, driven through the engine's interface as a user would. */
public final class Trial implements AutoCloseable {
    public static final Engine ENGINE =
            ServiceLoader.load(Engine.class).findFirst().orElseThrow();

    public final Database source;
    public final Database target;
    private final List<Running> runs = new ArrayList<>();
    private String text;

    public Trial(Direction direction) {
        this(new Database(direction.source), new Database(direction.target));
    }

    public Trial(Database source, Database target) {
        this.source = source;
        this.target = target;
        text = """
                version: 1
                name: Into %s
                sources:
                  - id: main
                    url: %s
                    password: "%s"
                target:
                  url: %s
                  password: "%s"
                tables:
                  include: ["%s.*"]
                routes:
                  - from: "*.*"
                    to: "%s.*"
                """.formatted(
                        target.name,
                        source.url(),
                        source.server.password(),
                        target.url(),
                        target.server.password(),
                        source.namespace().name(),
                        target.namespace().name());
    }

    /** Sets a key of the task file. */
    public Trial set(String key, Object value) {
        text = TaskEdits.set(text, KeyPath.of(key), value.toString());
        return this;
    }

    public Trial columnRule(String table, String column, String key, String value) {
        text = TaskEdits.add(
                text,
                KeyPath.of("columns"),
                Fragment.Keys.NONE
                        .with("table", TablePattern.of(source.table(table)).toString())
                        .with("column", column)
                        .with(key, value));
        return this;
    }

    /** Sets a key of the rule for reading a table. */
    public Trial reading(String table, String key, String value) {
        return set("copy.tables[0].table", TablePattern.of(source.table(table))).set("copy.tables[0]." + key, value);
    }

    /** Runs slowly, and stops once more than so many rows are committed. */
    public void stopInTheCopy(long rows) {
        start(run -> run.setThrottle(2 * rows))
                .until(rows + " rows", progress -> status().rowsCopied() > rows)
                .stop();
        assertThat(status().phase()).isEqualTo(Phase.COPY);
    }

    public String text() {
        return text;
    }

    public Task task() {
        return TaskFile.parse(text, Path.of("task.yaml"));
    }

    public Running start() {
        return start(run -> {});
    }

    /** @param before steers the run before it begins */
    public Running start(Consumer<Run> before) {
        return launch(Run.Until.STOPPED, before);
    }

    /** Runs until caught up, however that ends. */
    public Outcome run() {
        return launch(Run.Until.CAUGHT_UP, run -> {}).outcome();
    }

    public void catchUp() {
        assertThat(run()).isEqualTo(new Outcome.Finished());
    }

    /** Catches up, and requires every value of every table to be equal. */
    public void sync() {
        catchUp();
        assertThat(runs.get(runs.size() - 1).run.progress().mismatches()).isEmpty();
        assertThat(differences()).isEmpty();
    }

    public List<String> differences() {
        return Database.unchecked(() -> Comparison.differences(source.namespace(), target.namespace()));
    }

    /** The first problem of a run that must be refused, and must leave both sides as they were. */
    public Problem refusal() {
        List<String> tables = target.tables();
        Outcome outcome = run();
        assertThat(outcome).isInstanceOf(Outcome.Refused.class);
        assertThat(target.tables()).isEqualTo(tables);
        assertThat(source.subscriptions()).isEmpty();
        return problem(outcome);
    }

    /** The first problem of a run that must not finish. */
    public Problem stop() {
        return problem(run());
    }

    /** For what the engine may either carry over or stop at, saying one of these words. Never may it just go on. */
    public void syncOrStop(String... words) {
        Outcome outcome = run();
        if (outcome instanceof Outcome.Finished) {
            assertThat(differences()).isEmpty();
        } else {
            assertThat(problem(outcome).toString()).containsAnyOf(words);
            assertThat(stop().toString()).as("the next run").containsAnyOf(words);
        }
    }

    public static Problem problem(Outcome outcome) {
        assertThat(outcome).isInstanceOfAny(Outcome.Refused.class, Outcome.Failed.class);
        Problem problem = (outcome instanceof Outcome.Failed failed
                        ? failed.problems()
                        : ((Outcome.Refused) outcome).problems())
                .get(0);
        assertThat(problem.code()).as("%s", problem).isNotEqualTo(Problem.Code.INTERNAL);
        assertThat(problem.remedy()).isNotBlank();
        return problem;
    }

    public Preview preview() {
        return ENGINE.preview(task(), Credentials.STANDARD);
    }

    /** Has the task log in to that side as a new user with no privileges, and returns its name. */
    public String useNewUser(Database side) {
        String user = "weak_" + side.name;
        String key = side == source ? "sources[0]" : "target";
        side.execute("CREATE USER " + user + side.dialect(" IDENTIFIED BY", " PASSWORD") + " 'plain'");
        set(key + ".url", side.url().replace("dba@", user + "@")).set(key + ".password", "plain");
        return user;
    }

    public Progress status() {
        return ENGINE.status(task(), Credentials.STANDARD);
    }

    /** Requires Crossdock's own verification to find every table equal. */
    public Verification verifyEqual() {
        Verification result = verify();
        assertThat(result.tables())
                .isNotEmpty()
                .filteredOn(table -> table.verdict() != Verification.Verdict.EQUAL)
                .isEmpty();
        return result;
    }

    public Verification verify() {
        return verify(Verifier.Scope.ALL, Verifier.Remedy.NONE);
    }

    public Verification verify(Verifier.Scope scope, Verifier.Remedy remedy) {
        return ENGINE.verifier(task(), Credentials.STANDARD, scope, remedy).execute();
    }

    public void reset() {
        ENGINE.reset(task(), Credentials.STANDARD);
    }

    public void copyAgain(String table) {
        ENGINE.copyAgain(task(), Credentials.STANDARD, source.table(table));
    }

    public void addTable(String table) {
        ENGINE.addTable(task(), Credentials.STANDARD, source.table(table));
    }

    public OpenChange openChange() {
        return ENGINE.openChanges(task(), Credentials.STANDARD).get(0);
    }

    public void decide(OpenChange.Decision decision) {
        ENGINE.decide(task(), Credentials.STANDARD, openChange(), decision);
    }

    @Override
    public void close() {
        try (source;
                target) {
            runs.forEach(Running::close);
        }
    }

    private Running launch(Run.Until until, Consumer<Run> before) {
        Run run = ENGINE.prepare(task(), Credentials.STANDARD, until);
        before.accept(run);
        runs.add(new Running(run));
        return runs.get(runs.size() - 1);
    }
}
