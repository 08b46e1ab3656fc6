package org.crossdock.connector.postgres;

import org.crossdock.connector.jdbc.Badges;
import org.crossdock.connector.jdbc.Session;

/** Advisory locks. */
enum PgBadges implements Badges {
    SQL;

    /** What follows FROM to list the holders of a lock. */
    static String holders(long key) {
        return "pg_locks WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())"
                + " AND locktype = 'advisory' AND granted AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = "
                + key;
    }

    @Override
    public String pinning(long badge) {
        return "pg_advisory_lock_shared(" + badge + ")";
    }

    @Override
    public String holding(long key) {
        return "pg_advisory_lock(" + key + ")";
    }

    @Override
    public String isHeld(long key) {
        return "NOT pg_try_advisory_xact_lock_shared(" + key + ")";
    }

    /** Another user's session shows no time, and never counts as idle. The server cancels a statement whose client is gone. */
    @Override
    public String wearers(Session asker, long badge) {
        return "SELECT pid, (SELECT floor(extract(epoch FROM clock_timestamp() - query_start))::bigint FROM pg_stat_get_activity(pg_locks.pid)), false FROM "
                + holders(badge) + " AND pid <> pg_backend_pid()";
    }

    @Override
    public String ending(long badge, long session) {
        return "SELECT pg_terminate_backend(pid) FROM " + holders(badge) + " AND pid = " + session;
    }
}
