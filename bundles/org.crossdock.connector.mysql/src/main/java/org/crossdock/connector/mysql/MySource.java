package org.crossdock.connector.mysql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.crossdock.connector.jdbc.Badge;
import org.crossdock.connector.jdbc.Scans;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlHeartbeat;
import org.crossdock.connector.jdbc.SqlMarks;
import org.crossdock.connector.jdbc.SqlServer;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Fence;
import org.crossdock.spi.Marks;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.Assessor;
import org.crossdock.spi.assess.LogGauge;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.source.ChangeLog;
import org.crossdock.spi.source.Heartbeat;
import org.crossdock.spi.source.Replication;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.source.Source;

/** A MySQL server that is read. */
final class MySource extends SqlServer implements Source {
    private final MyLink link;
    private final Marks marks;

    MySource(MyLink link) {
        super(link.sessions, link.control, new MyCatalog(link.control, false), link::identity);
        this.link = link;
        marks = new SqlMarks(link::open, link.dialect());
    }

    static boolean isTransactional(Table table) {
        return SqlText.valueOf(SqlText.tokens(table.options()), "ENGINE")
                .filter("InnoDB"::equalsIgnoreCase)
                .isPresent();
    }

    /** With no anchor: nothing is kept here that a woken runner could drop, and behind a proxy the sessions may be on several servers. */
    @Override
    public void supersede(String name) {
        withBadge(name, badge -> badge.takeOver(sessions, control));
    }

    @Override
    public void enlist(String name) {
        withBadge(name, badge -> badge.wear(sessions, control));
    }

    private static void withBadge(String name, Consumer<Badge> use) {
        try {
            use.accept(new Badge(MyBadges.SQL, name));
        } catch (CrossdockException failure) {
            // Otherwise it has no named locks, as in some Galera clusters, and can be read all the same.
            failure.throwIfRetriable();
        }
    }

    @Override
    public String engine() {
        return MysqlConnector.ENGINE;
    }

    @Override
    public List<Problem> checkReading(List<Table> tables) {
        List<Problem> problems = new ArrayList<>();
        for (Table table : tables) {
            problems.addAll(control
                    .denials("SELECT " + MyDialect.SQL.columnList(table.stored()) + " FROM "
                            + MyDialect.SQL.quote(table.name()) + " LIMIT 0")
                    .stream()
                    .map(denial -> new Grants(control).hidden(table.name(), false))
                    .toList());
            if (CreateTable.isSystemVersioned(table)) {
                problems.add(new Problem(
                        Problem.Code.SCHEMA,
                        table.name().toString(),
                        "The table is system-versioned, and its history would be lost.",
                        "Exclude it."));
            }
        }
        return problems;
    }

    @Override
    public Snapshot snapshot(List<Table> tables, int readers) {
        return new Snapshots(link, tables).unlogged(readers);
    }

    @Override
    public SnapshotReader openLiveReader() {
        Session session = link.open();
        session.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
        return new MyReader(session, link.charsets, true);
    }

    @Override
    public List<Problem> checkScan(Scan scan) {
        return Scans.check(control, MyDialect.SQL, scan);
    }

    @Override
    public Replication replication() {
        return new MyReplication(link);
    }

    @Override
    public ChangeLog changeLog() {
        return new Binlog(link);
    }

    @Override
    public Marks marks() {
        return marks;
    }

    @Override
    public Heartbeat heartbeat(String name, String annotation) {
        return new SqlHeartbeat(link::open, link.dialect(), name, annotation);
    }

    @Override
    public Fence fence() {
        return new MyFence(link);
    }

    @Override
    public Assessor assessor() {
        return new MyAssessor(link, new MySourceWarnings(link)::of);
    }

    @Override
    public LogGauge gauge() {
        return new BinlogGauge(link);
    }

    @Override
    public Optional<String> timeZone() {
        return Optional.of(link.timeZone());
    }

    @Override
    public boolean dependsOnZone(Table table, String condition) {
        return ZoneUse.isIn(condition, table);
    }
}
