package org.crossdock.connector.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.crossdock.spi.Fence;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.assess.Assessor;
import org.crossdock.spi.assess.Demand;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.source.ChangeLog;
import org.crossdock.spi.source.Heartbeat;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.source.Source;

/** Redis, read as its replicas read it. */
final class RedisSource extends LinkedServer implements Source {
    private static final long AMPLE_BACKLOG = 64 << 20;

    private final RedisLog log;

    RedisSource(Link link) {
        super(link, new Keyspace(link, true));
        log = new RedisLog(link);
    }

    @Override
    public void tune(Tuning tuning) {
        link.tune(tuning);
    }

    @Override
    public String engine() {
        return RedisConnector.ENGINE;
    }

    @Override
    public List<Problem> checkReading(List<Table> tables) {
        // Fails on a pattern that is not whole.
        new KeyPatterns(link.tuning().keys());
        return checkReplication(link);
    }

    static List<Problem> checkReplication(Link link) {
        Reply reply = link.control.ask("REPLCONF", "capa", "psync2");
        return reply.isError()
                ? List.of(link.problem(
                        Problem.Code.PRIVILEGE,
                        "It does not let this user be a replica. "
                                + link.refusal(reply).cause(),
                        "Allow the user +psync and +replconf. A hosted server may need its provider to enable them."))
                : List.of();
    }

    @Override
    public Snapshot snapshot(List<Table> tables, int readers) {
        return RedisSnapshot.take(link, readers).snapshot();
    }

    @Override
    public Snapshot glance(List<Table> tables) {
        return new LiveReader(link);
    }

    @Override
    public SnapshotReader openLiveReader() {
        return new LiveReader(link);
    }

    @Override
    public List<Problem> checkScan(Scan scan) {
        return List.of();
    }

    @Override
    public ChangeLog changeLog() {
        return log;
    }

    @Override
    public Assessor assessor() {
        return new RedisAssessor(link, this::warnings);
    }

    private List<Problem> warnings(Demand demand) {
        Map<String, String> info =
                link.control.call("INFO", "replication", "memory").fields();
        List<Problem> warnings = new ArrayList<>();
        long backlog = Link.number(info, "repl_backlog_size");
        if (demand.streams() && backlog < AMPLE_BACKLOG) {
            warnings.add(link.problem(
                    Problem.Code.SERVER_SETTING,
                    "Its backlog holds " + (backlog >> 10)
                            + " KB. If more is written while the task is stopped or handed to a cutover, it must be copied again.",
                    "Give it room for the longest stop, as with CONFIG SET repl-backlog-size 256mb."));
        }
        if (Link.number(info, "number_of_libraries") > 0) {
            warnings.add(link.problem(
                    Problem.Code.SCHEMA,
                    "It has libraries of functions, which are not carried over.",
                    "Move them with FUNCTION DUMP and FUNCTION RESTORE."));
        }
        return warnings;
    }

    @Override
    public Fence fence() {
        return new RedisFence(link);
    }

    @Override
    public Heartbeat heartbeat(String name, String annotation) {
        throw new UnsupportedOperationException("The stream of Redis moves by itself");
    }

    @Override
    public void close() {
        link.close();
    }
}
