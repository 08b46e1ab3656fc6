package org.crossdock.soak;

import java.sql.SQLException;

/** A server, as the faults see it. */
interface Deployment extends AutoCloseable {
    String password();

    /** Those of all its clients, as far as it tells. */
    default int connections() throws SQLException {
        return 0;
    }

    /** Whether it keeps its data and its log through a crash. */
    default boolean isDurable() {
        return true;
    }

    void crashAndRecover();

    void refuseWrites(boolean refuse) throws SQLException;

    @Override
    void close();
}
