package org.crossdock.connector.jdbc;

/** One engine's SQL for {@link Badge}. It is made of the locks that any user may take, which go with their session. */
public interface Badges {
    /** An expression that pins the badge on the session. */
    String pinning(long badge);

    /** An expression by which the session alone takes a key. */
    String holding(long key);

    /** A condition that another session holds the key. */
    String isHeld(long key);

    /** A query of the other sessions that wear it: the id, the seconds since its last statement began, and whether that will end by itself. */
    String wearers(Session asker, long badge);

    /** A statement that ends a wearer. It may be sent long after that was listed, and must not hit a later session with its id. */
    String ending(long badge, long session);
}
