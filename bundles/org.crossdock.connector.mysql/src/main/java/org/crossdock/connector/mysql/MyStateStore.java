package org.crossdock.connector.mysql;

import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlStateStore;

/** The state's tables, and a named lock. */
final class MyStateStore extends SqlStateStore {
    /** The runner writes every few seconds. After this much silence the server takes it for dead, and frees the lock. */
    private static final int SILENCE_SECONDS = 80;

    MyStateStore(MyLink link, String task) {
        super(link.sessions, link.control, link::open, link.dialect(), MyBadges.SQL, task);
    }

    @Override
    public synchronized boolean tryLock() {
        session.execute("SET wait_timeout = " + SILENCE_SECONDS);
        return session.test("SELECT GET_LOCK(" + MyBadges.name(lockId()) + ", " + LOCK_WAIT_SECONDS + ")");
    }

    @Override
    protected String lockHolder() {
        return "SELECT id FROM (SELECT IS_USED_LOCK(" + MyBadges.name(lockId()) + ") id) holder WHERE id IS NOT NULL";
    }

    @Override
    protected boolean exists() {
        return exists(session);
    }

    static boolean exists(Session session) {
        return session.test("SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = '" + SCHEMA
                + "' AND table_name = 'entries'");
    }

    @Override
    protected void create() {
        String options = " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin";
        session.execute("CREATE DATABASE IF NOT EXISTS " + SCHEMA);
        session.execute("CREATE TABLE IF NOT EXISTS " + TASKS
                + " (task varchar(191) PRIMARY KEY, version int NOT NULL, epoch bigint NOT NULL)" + options);
        session.execute("CREATE TABLE IF NOT EXISTS " + ENTRIES
                + " (task varchar(191), name varchar(191), value longtext NOT NULL, PRIMARY KEY (task, name))"
                + options);
    }

    @Override
    protected String shareLock() {
        return "LOCK IN SHARE MODE";
    }
}
