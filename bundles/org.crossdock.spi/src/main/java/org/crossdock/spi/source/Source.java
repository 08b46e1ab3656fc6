package org.crossdock.spi.source;

import java.util.List;
import java.util.Optional;
import org.crossdock.spi.Fence;
import org.crossdock.spi.Lacking;
import org.crossdock.spi.Marks;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Server;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.assess.Assessor;
import org.crossdock.spi.assess.LogGauge;
import org.crossdock.spi.schema.Table;

/** A database that is read. */
public interface Source extends Server {
    /** Call it before anything is opened. */
    void tune(Tuning tuning);

    /** For the runner that has the lease. Ends the sessions of whoever last gave this name, with their snapshots and locks. */
    default void supersede(String name) {}

    /** For a worker of the runner that gave this name. Whoever supersedes that runner then ends this source's sessions too. */
    default void enlist(String name) {}

    /** The name that the tables of its catalog bear as their engine. */
    String engine();

    /** What keeps these tables from being read whole. */
    List<Problem> checkReading(List<Table> tables);

    /** One consistent view of the tables, for a copy that no stream follows. */
    Snapshot snapshot(List<Table> tables, int readers);

    /** Empty if no other process can join its snapshots. */
    default Optional<Sharing> sharing() {
        return Optional.empty();
    }

    /** If not, its snapshots see each row as it is when they come to it. */
    default boolean takesSnapshots() {
        return true;
    }

    /** One reader, mostly to look keys up, for a caller that needs no consistent view and may ask often. */
    default Snapshot glance(List<Table> tables) {
        return snapshot(tables, 1);
    }

    /** One reader that sees whatever is committed when each read begins, and holds nothing between reads. It lasts as long as the source. */
    SnapshotReader openLiveReader();

    /** What is wrong with a scan's filter or column. */
    List<Problem> checkScan(Scan scan);

    /** Whether a condition may choose other rows in another time zone. */
    default boolean dependsOnZone(Table table, String condition) {
        return true;
    }

    ChangeLog changeLog();

    default Replication replication() {
        return new Lacking(engine());
    }

    Assessor assessor();

    default LogGauge gauge() {
        return new Lacking(engine());
    }

    default Marks marks() {
        return new Lacking(engine());
    }

    Fence fence();

    /** @param annotation the text of a comment before each statement; may be empty */
    Heartbeat heartbeat(String name, String annotation);
}
