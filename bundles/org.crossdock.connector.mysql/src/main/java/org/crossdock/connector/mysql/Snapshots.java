package org.crossdock.connector.mysql;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SessionSnapshot;
import org.crossdock.connector.jdbc.Sessions;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.source.LoggedSnapshot;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;

/**
 * Starts several transactions at one state of the source. MySQL cannot share a snapshot, so nothing may commit while
 * they start: if the log shows that nothing did, no lock is needed, and otherwise the tables are locked for that moment.
 */
record Snapshots(MyLink link, List<Table> tables) {
    private static final int TRIES_WITHOUT_LOCK = 5;

    /** The source's writers queue behind a lock that waits, so it must not wait long. */
    private static final int LOCK_WAIT_SECONDS = 1;

    /** The server ends the session that holds the lock after this, should we be frozen or cut off. */
    private static final int LONGEST_LOCK_SECONDS = 5;

    private static final String START = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";

    LoggedSnapshot logged(int readers) {
        List<Session> sessions = open(readers);
        LogServer server = new LogServer(link);
        LogPosition position = withoutLock(sessions, server)
                .map(Supplier::get)
                .orElseGet(() -> server.exact(underLock(sessions, server::end)));
        return new LoggedSnapshot(snapshot(sessions), position.position());
    }

    Snapshot unlogged(int readers) {
        List<Session> sessions = open(readers);
        boolean shared = readers > 1
                && (Session.unlessDenied(
                                () -> link.control.test("SELECT @@log_bin")
                                        && withoutLock(sessions, new LogServer(link))
                                                .isPresent(),
                                denial -> false)
                        || Session.unlessDenied(() -> underLock(sessions, () -> true), denial -> false));
        if (shared) {
            return snapshot(sessions);
        }
        sessions.get(0).execute(START);
        return new SessionSnapshot(
                sessions, Collections.nCopies(readers, new MyReader(sessions.get(0), link.charsets)));
    }

    private List<Session> open(int readers) {
        List<Session> sessions = Sessions.openMany(readers, link::open);
        sessions.forEach(session -> session.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
        return sessions;
    }

    private Snapshot snapshot(List<Session> sessions) {
        return new SessionSnapshot(
                sessions,
                sessions.stream()
                        .<SnapshotReader>map(session -> new MyReader(session, link.charsets))
                        .toList());
    }

    /** The position may take long to work out, and is not always wanted. */
    private Optional<Supplier<LogPosition>> withoutLock(List<Session> sessions, LogServer server) {
        return Stream.generate(() -> link.isMariaDb() ? byOwnPositions(sessions, server) : whileQuiet(sessions, server))
                .limit(TRIES_WITHOUT_LOCK)
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** MariaDB tells the position of each snapshot. */
    private Optional<Supplier<LogPosition>> byOwnPositions(List<Session> sessions, LogServer server) {
        XaWatch xa = XaWatch.begin(link.control);
        sessions.forEach(session -> session.execute(START));
        List<String> positions = sessions.stream()
                .map(session -> String.join(
                        ":", session.query(row -> row.getString(2), "SHOW STATUS LIKE 'Binlog\\_snapshot\\_%'")))
                .distinct()
                .toList();
        Place place = Place.parse(positions.get(0));
        return positions.size() == 1 && xa.sawNoCommit(server, place)
                ? Optional.of(() -> server.at(place))
                : Optional.empty();
    }

    private Optional<Supplier<LogPosition>> whileQuiet(List<Session> sessions, LogServer server) {
        Place before = server.lastPlace();
        // A commit is in the log before it is visible, and until then its transaction shows in one of these.
        if (!link.control.text("SELECT @@global.gtid_owned").isEmpty()
                || link.control
                                .query(
                                        row -> row.getLong(2),
                                        "SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'")
                                .get(0)
                        > 0) {
            return Optional.empty();
        }
        sessions.forEach(session -> session.execute(START));
        LogPosition after = server.end();
        return after.place().equals(Optional.of(before)) ? Optional.of(() -> after) : Optional.empty();
    }

    private <T> T underLock(List<Session> sessions, Supplier<T> meanwhile) {
        try (Session locker = link.open()) {
            locker.execute("SET lock_wait_timeout = " + LOCK_WAIT_SECONDS + ", wait_timeout = " + LONGEST_LOCK_SECONDS);
            if (link.isMariaDb()) {
                // An XA transaction whose session is gone holds only InnoDB's locks, which count outside autocommit.
                locker.execute("SET autocommit = 0, innodb_lock_wait_timeout = " + LOCK_WAIT_SECONDS);
            }
            if (!locker.denials(MyDdl.lockToRead(tables.stream().map(Table::name)))
                    .isEmpty()) {
                locker.execute("FLUSH TABLES WITH READ LOCK");
            }
            sessions.forEach(session -> session.execute(START));
            T result = meanwhile.get();
            // Fails if the session has ended meanwhile, and let writes through.
            locker.execute("UNLOCK TABLES");
            return result;
        }
    }
}
