package org.crossdock.connector.jdbc;

import java.util.List;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;

/** A snapshot that lasts as long as the transactions open on its sessions. */
public record SessionSnapshot(List<Session> sessions, List<SnapshotReader> readers) implements Snapshot {
    @Override
    public void close() {
        sessions.forEach(Session::close);
    }
}
