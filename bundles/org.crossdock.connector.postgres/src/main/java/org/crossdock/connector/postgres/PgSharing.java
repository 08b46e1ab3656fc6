package org.crossdock.connector.postgres;

import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SessionSnapshot;
import org.crossdock.connector.jdbc.SqlSnapshotReader;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.source.Sharing;
import org.crossdock.spi.source.Snapshot;

/** Exported snapshots. The server exports none from within a savepoint, so the reader's is put aside for that moment. */
record PgSharing(PgLink link) implements Sharing {
    @Override
    public String export(Snapshot snapshot) {
        Session session = ((SessionSnapshot) snapshot).sessions().get(0);
        session.execute("RELEASE " + SqlSnapshotReader.SAVEPOINT);
        String name = session.text("SELECT pg_export_snapshot()");
        session.execute(SqlSnapshotReader.SAVEPOINT);
        return name;
    }

    @Override
    public Snapshot join(String name) {
        try {
            return PgSource.share(link, name, 1);
        } catch (CrossdockException failure) {
            if (!failure.is(Problem.Code.SERVER) && !failure.is(Problem.Code.MISSING)) {
                throw failure;
            }
            throw link.sessions
                    .problem(
                            Problem.Code.BUSY,
                            "The copy's snapshot is gone. " + failure.first().cause(),
                            "Run the task again; it goes on from a new snapshot.")
                    .exception(failure);
        }
    }
}
