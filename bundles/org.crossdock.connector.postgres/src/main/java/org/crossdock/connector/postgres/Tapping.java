package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.crossdock.connector.jdbc.Session;

/**
 * What a feed reads, by either way of reading.
 *
 * @param acknowledged the position up to which the slot may let go of the log
 */
record Tapping(String slot, String publication, LongSupplier acknowledged) {
    private static final Duration SILENCE = Duration.ofMinutes(10);

    interface Listener {
        /** One message of pgoutput, which is valid until the call returns. */
        void message(ByteBuffer message);

        /**
         * Every transaction that committed before the position has come.
         *
         * @param newest whether the server has nothing newer, as far as is known
         */
        void sentUpTo(long lsn, boolean newest);
    }

    /** The search path decides how some values print. */
    static Session prepare(Session session) {
        session.execute("SET search_path = ''");
        session.limitSilence(SILENCE);
        return session;
    }

    String publicationNames() {
        return SQL.literal(SQL.quote(publication));
    }
}
