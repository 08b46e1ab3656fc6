package org.crossdock.soak;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import org.crossdock.servers.compare.Comparison;
import org.crossdock.servers.load.SchemaWorkload;
import org.crossdock.servers.load.SqlDatabase;
import org.crossdock.servers.load.Workload;

/** A shop, beside tables whose schema changes at random. */
final class SqlBusiness implements LiveBusiness {
    /** Enough for PostgreSQL's backlog to be read in two windows. */
    private static final int LOG_FILES = 12;

    private final SqlDatabase source;
    private final SqlDatabase target;
    private Optional<Workload> rows = Optional.empty();
    private Optional<SchemaWorkload> schema = Optional.empty();

    SqlBusiness(SqlDeployment from, SqlDeployment to, String name) {
        source = new SqlDatabase(from.server(), name);
        target = new SqlDatabase(to.server(), name);
        Workload.create(source);
        SchemaWorkload.create(source);
        source.execute("CREATE TABLE marks (id int PRIMARY KEY)");
    }

    @Override
    public End source() {
        return new End(new SqlDeployment(source.server), source.url());
    }

    @Override
    public End target() {
        return new End(new SqlDeployment(target.server), target.url());
    }

    @Override
    public String keys() {
        return """
                tables: {include: ["%1$s.*"]}
                routes: [{from: "%1$s.*", to: "%2$s.*"}]
                copy: {chunk-rows: 100, workers: 3}
                stream: {check: true, writers: 2}
                """.formatted(source.namespace().name(), target.namespace().name());
    }

    @Override
    public void startWrites(Random seeds) {
        rows = Optional.of(new Workload(source, seeds.nextLong()));
        schema = Optional.of(new SchemaWorkload(source, seeds.nextLong()));
    }

    @Override
    public void settleSchema() {
        schema.ifPresent(SchemaWorkload::close);
    }

    @Override
    public void pileUp() {
        for (int file = 0; file < LOG_FILES; file++) {
            rows.orElseThrow().awaitCommits(10);
            source.execute(source.dialect("FLUSH BINARY LOGS", "SELECT pg_log_standby_snapshot(), pg_switch_wal()"));
        }
    }

    /** Each of PostgreSQL's windows has a temporary slot, and the WAL sender follows the last. */
    @Override
    public boolean isBacklogBeingRead() {
        return !source.rows(source.dialect(
                        "SELECT 1 FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'",
                        "SELECT 1 FROM pg_replication_slots WHERE database = current_database() AND active"))
                .isEmpty();
    }

    @Override
    public Callable<Boolean> mark(int number) {
        source.execute("INSERT INTO marks VALUES (" + number + ")");
        return () -> !target.rows("SELECT 1 FROM marks WHERE id = " + number).isEmpty();
    }

    @Override
    public void stopWrites() {
        settleSchema();
        rows.ifPresent(Workload::close);
    }

    @Override
    public List<String> differences() throws SQLException {
        return source.tables().equals(target.tables())
                ? Comparison.differences(source.namespace(), target.namespace())
                : List.of("The source has the tables " + source.tables() + ", and the target " + target.tables());
    }

    @Override
    public void close() {
        try (source;
                target) {
            stopWrites();
        }
    }
}
