package org.crossdock.connector.postgres;

import org.crossdock.connector.jdbc.SqlStateStore;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;

/** The state's tables, and an advisory lock. */
final class PgStateStore extends SqlStateStore {
    PgStateStore(PgLink link, String task) {
        super(link.sessions, link.control, link::open, PgDialect.SQL, PgBadges.SQL, task);
    }

    @Override
    public synchronized boolean tryLock() {
        try {
            session.transaction(() -> session.execute("SET LOCAL lock_timeout = '" + LOCK_WAIT_SECONDS
                    + "s'; SELECT pg_advisory_lock(" + lockId() + ")"));
            return true;
        } catch (CrossdockException failure) {
            if (!failure.is(Problem.Code.BUSY)) {
                throw failure;
            }
            return false;
        }
    }

    @Override
    protected String lockHolder() {
        return "SELECT pid FROM " + PgBadges.holders(lockId());
    }

    @Override
    protected boolean exists() {
        return session.test("SELECT to_regclass('" + ENTRIES + "') IS NOT NULL");
    }

    @Override
    protected void create() {
        session.transaction(() -> {
            // The lock keeps two tasks' first runs from creating the tables at once.
            session.execute("SELECT pg_advisory_xact_lock(hashtext('" + SCHEMA + "'), 0)");
            if (!session.test("SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = '" + SCHEMA + "')")) {
                session.execute("CREATE SCHEMA " + SCHEMA);
            }
            session.execute("""
                CREATE TABLE IF NOT EXISTS %s (task text PRIMARY KEY, version integer NOT NULL, epoch bigint NOT NULL);
                CREATE TABLE IF NOT EXISTS %s (task text, name text COLLATE "C", value text NOT NULL, PRIMARY KEY (task, name))""".formatted(TASKS, ENTRIES));
        });
    }

    @Override
    protected String shareLock() {
        return "FOR SHARE";
    }
}
