package org.crossdock.databases.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.crossdock.engine.Outcome;
import org.crossdock.servers.compare.Comparison;
import org.crossdock.spi.Problem;
import org.crossdock.task.Credentials;
import org.crossdock.task.TablePattern;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskEdits;

/** A task between two new databases, driven through the engine's interface as a user would. */
public final class Trial extends Driven {

    public final Database source;
    public final Database target;

    public Trial(Direction direction) {
        this(new Database(direction.source), new Database(direction.target));
    }

    public Trial(Database source, Database target) {
        super("""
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
                        target.namespace().name()));
        this.source = source;
        this.target = target;
    }

    /** Sets a key of the task file. */
    public Trial set(String key, Object value) {
        edit(key, value);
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

    @Override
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

    /** Has the task log in to that side as a new user with no privileges, and returns its name. */
    public String useNewUser(Database side) {
        String user = "weak_" + side.name;
        String key = side == source ? "sources[0]" : "target";
        side.execute("CREATE USER " + user + side.dialect(" IDENTIFIED BY", " PASSWORD") + " 'plain'");
        set(key + ".url", side.url().replace("dba@", user + "@")).set(key + ".password", "plain");
        return user;
    }

    public void copyAgain(String table) {
        ENGINE.copyAgain(task(), Credentials.STANDARD, source.table(table));
    }

    public void addTable(String table) {
        ENGINE.addTable(task(), Credentials.STANDARD, source.table(table));
    }

    @Override
    public void close() {
        try (source;
                target) {
            super.close();
        }
    }
}
