package org.crossdock.connector.mysql;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Fence;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.jspecify.annotations.Nullable;

/** The server's read_only, and where no stream must pass, MySQL's super_read_only. */
final class MyFence implements Fence {
    /** A killed process's session holds it for as long as its SET is at work. */
    private static final String LOCK = "'crossdock_fence'";

    /** XAER_RMERR, with which MySQL answers a user who lacks XA_RECOVER_ADMIN. */
    private static final int XA_DENIED = 1401;

    private final MyLink link;
    private @Nullable Session session;

    MyFence(MyLink link) {
        this.link = link;
    }

    @Override
    public String effect(boolean passable) {
        return (isSuper(passable)
                        ? "super_read_only stops every user's writes and commits on the whole server, in all its databases."
                        : "read_only stops writes and commits on the whole server, in all its databases. Users with "
                                + exemption() + " can still write, and so can their events.")
                + " Replication into the server goes on, and a restart lifts the fence.";
    }

    private boolean isSuper(boolean passable) {
        return !passable && !link.isMariaDb();
    }

    private String exemption() {
        return link.isMariaDb() ? "READ_ONLY ADMIN" : "SUPER or CONNECTION_ADMIN";
    }

    @Override
    public List<Problem> check(boolean passable) {
        Grants grants = new Grants(link.control);
        return Stream.of(
                        link.isMariaDb() ? "READ_ONLY ADMIN" : "SYSTEM_VARIABLES_ADMIN",
                        passable && !link.isMariaDb() ? "CONNECTION_ADMIN" : "")
                .filter(privilege -> !privilege.isEmpty() && !grants.hasGlobal("SUPER", privilege))
                .map(privilege -> link.sessions.problem(
                        Problem.Code.PRIVILEGE,
                        "The user lacks " + privilege + ", which the fence needs.",
                        "Grant it on *.*, or stop the applications yourself and cut over without a fence."))
                .toList();
    }

    /** As assignments, in an order in which the second does not undo the first. */
    @Override
    public String setting() {
        return session()
                .text(
                        link.isMariaDb()
                                ? "SELECT CONCAT('read_only = ', @@global.read_only)"
                                : "SELECT CONCAT('super_read_only = ', @@global.super_read_only, '; read_only = ', @@global.read_only)");
    }

    @Override
    public void raise(boolean passable) {
        set(List.of(isSuper(passable) ? "super_read_only = ON" : "read_only = ON"));
    }

    @Override
    public void lift(String earlier) {
        set(Pattern.compile("(super_)?read_only = \\w+")
                .matcher(earlier)
                .results()
                .map(MatchResult::group)
                .toList());
    }

    private void set(List<String> assignments) {
        session().execute("DO GET_LOCK(" + LOCK + ", 60)");
        for (String assignment : assignments) {
            // It waits for statements and table locks, and must not go on waiting once its process is gone.
            while (isHeldUp("SET GLOBAL " + assignment)) {
                Thread.onSpinWait();
            }
        }
        session().execute("DO RELEASE_LOCK(" + LOCK + ")");
    }

    @Override
    public List<String> undecided() {
        return prepared().orElse(List.of());
    }

    /** Empty if the user may not see them. */
    private Optional<List<String>> prepared() {
        try {
            return Optional.of(
                    session().query(row -> "the prepared XA transaction " + row.getString("data"), "XA RECOVER"));
        } catch (CrossdockException failure) {
            if (!failure.is(Problem.Code.PRIVILEGE) && !MyLink.failedWith(failure, XA_DENIED)) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    @Override
    public List<Problem> checkWatching(List<TableName> tables) {
        Grants grants = new Grants(link.control);
        return tables.stream()
                .map(TableName::namespace)
                .distinct()
                .flatMap(database -> grants
                        .require(
                                database,
                                Stream.of(""),
                                List.of("LOCK TABLES"),
                                "source",
                                "a transaction that could commit after the cutover would go unseen")
                        .stream())
                .toList();
    }

    /** A transaction holds a lock on each table that it has written to, so a read lock is granted only once there is none. */
    @Override
    public List<String> openWriters(List<TableName> tables) {
        Optional<List<String>> prepared = prepared();
        if (prepared.isPresent()
                && (!prepared.get().isEmpty()
                        || !link.isMariaDb() && session().test("SELECT @@global.super_read_only"))) {
            return prepared.get();
        }
        if (isHeldUp(MyDdl.lockToRead(tables.stream()))) {
            return List.of(
                    "an open transaction that has written to the task's tables (see information_schema.innodb_trx)");
        }
        session().execute("UNLOCK TABLES");
        return List.of();
    }

    private boolean isHeldUp(String sql) {
        try {
            session().execute(sql);
            return false;
        } catch (CrossdockException failure) {
            if (!failure.is(Problem.Code.BUSY)) {
                throw failure;
            }
            return true;
        }
    }

    @Override
    public void pass() {
        link.passesFence = true;
    }

    private Session session() {
        if (session == null) {
            session = link.open();
            session.execute("SET lock_wait_timeout = 1");
        }
        return session;
    }
}
