package org.crossdock.connector.mysql;

import org.crossdock.connector.jdbc.Badges;
import org.crossdock.connector.jdbc.Session;

/** Named locks. None can be shared, so a badge is a lock whose name ends in the session's id. */
enum MyBadges implements Badges {
    SQL;

    static String name(long key) {
        return "'crossdock_" + key + "'";
    }

    @Override
    public String pinning(long badge) {
        return "GET_LOCK(CONCAT(" + name(badge) + ", '_', CONNECTION_ID()), 0)";
    }

    @Override
    public String holding(long key) {
        return "GET_LOCK(" + name(key) + ", 0)";
    }

    @Override
    public String isHeld(long key) {
        return "IS_USED_LOCK(" + name(key) + ") IS NOT NULL";
    }

    @Override
    public String wearers(Session asker, long badge) {
        return "SELECT id, time, LEFT(info, 6) IN ('ALTER ', 'CREATE', 'RENAME') FROM " + ProcessList.from(asker)
                + " WHERE id <> CONNECTION_ID() AND IS_USED_LOCK(CONCAT(" + name(badge) + ", '_', id)) IS NOT NULL";
    }

    /** A server that has not restarted gives no id twice. */
    @Override
    public String ending(long badge, long session) {
        return "KILL " + session;
    }
}
