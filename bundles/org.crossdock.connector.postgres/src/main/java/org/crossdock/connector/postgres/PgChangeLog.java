package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.crossdock.connector.jdbc.RowCondition;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.ChangeLog;
import org.crossdock.spi.source.Condition;
import org.crossdock.spi.source.LoggedSnapshot;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Start;
import org.crossdock.spi.source.Subscription;

/** The write-ahead log, through a publication and a slot that both bear the subscription's name. */
final class PgChangeLog implements ChangeLog {
    /** The condition that the server is older than the releases which mended two faults of its logical decoding. */
    static final String LACKS_DECODING_FIXES =
            "EXISTS (SELECT FROM int4(current_setting('server_version_num')) v, unnest('{130021,140018,150013,160009,170005}'::int[]) fixed WHERE v / 10000 = fixed / 10000 AND v < fixed)";

    private static final Duration SLOT_RELEASE = Duration.ofSeconds(10);
    private static final Duration GLANCE = Duration.ofMillis(10);

    private final PgLink link;
    private final Session control;
    private final AtomicReference<Set<String>> announced = new AtomicReference<>(Set.of());

    PgChangeLog(PgLink link) {
        this.link = link;
        control = link.control;
    }

    /** What the server and the user lack for any stream. */
    List<Problem> checkServer() {
        List<Problem> problems = new ArrayList<>();
        if (control.test("SELECT current_setting('wal_level') <> 'logical'")) {
            problems.add(link.sessions
                    .problem(
                            Problem.Code.SERVER_SETTING,
                            "Its wal_level is not logical, so its changes cannot be streamed.",
                            "Set it and restart the source, or use mode full.")
                    .fixedBy(PgFixes.setting("wal_level", "logical")));
        }
        if (control.test("SELECT pg_is_in_recovery()")) {
            problems.add(link.sessions.problem(
                    Problem.Code.SERVER_SETTING,
                    "It is a standby, where no publication can be made.",
                    "Name the primary, or use mode full."));
        }
        if (control.test(
                "SELECT current_setting('synchronous_standby_names') ~* '(^|[\\s,(\"])(\\*|crossdock)($|[\\s,)\"])'")) {
            problems.add(link.sessions.problem(
                    Problem.Code.SERVER_SETTING,
                    "Its synchronous_standby_names matches Crossdock. Commits could wait for the stream, and count as safe though no standby has them.",
                    "List the standbys there by name, or use mode full."));
        }
        if (!control.test(
                "SELECT rolsuper OR rolreplication FROM pg_roles WHERE rolname = current_user UNION ALL SELECT pg_has_role(oid, 'MEMBER') FROM pg_roles WHERE rolname = 'rds_replication'")) {
            problems.add(link.sessions
                    .problem(
                            Problem.Code.PRIVILEGE,
                            "The user may not read the log.",
                            "Give it that right on the source, or use mode full.")
                    .fixedBy(new PgFixes(control).alterUser("REPLICATION")));
        }
        return problems;
    }

    @Override
    public List<Problem> check(Subscription subscription) {
        List<Problem> problems = checkServer();
        if (control.test(
                "SELECT count(*) >= current_setting('max_replication_slots')::int FROM pg_replication_slots WHERE NOT temporary AND slot_name <> "
                        + SQL.literal(subscription.name()))) {
            problems.add(link.sessions
                    .problem(
                            Problem.Code.SERVER_SETTING,
                            "It has no replication slot to spare.",
                            "Drop one that is not used, or raise max_replication_slots and restart the source.")
                    .fixedBy(PgFixes.setting(
                            "max_replication_slots",
                            control.text("SELECT current_setting('max_replication_slots')::int + 2"))));
        }
        if (!control.test("SELECT has_database_privilege(current_database(), 'CREATE')")) {
            problems.add(link.sessions
                    .problem(
                            Problem.Code.PRIVILEGE,
                            "The user may not create a publication.",
                            "Grant CREATE on the source's database.")
                    .fixedBy(new PgFixes(control).createInDatabase()));
        }
        problems.addAll(publication(subscription.name()).check(subscription.tables()));
        return problems;
    }

    private PgPublication publication(String name) {
        return new PgPublication(control, name);
    }

    @Override
    public List<Problem> checkStart(Subscription subscription, Start start) {
        return start instanceof Start.Slot slot
                ? new PgStart(control, slot).check(subscription)
                : List.of(link.sessions.problem(
                        Problem.Code.BAD_TASK,
                        "It is PostgreSQL, which has neither binary logs nor GTIDs.",
                        "Give start a slot and a publication."));
    }

    @Override
    public Position subscribeAt(Subscription subscription, Start start) {
        PgStart slot = new PgStart(control, (Start.Slot) start);
        if (slot.isWaived()) {
            LoggedSnapshot now = subscribe(subscription, 1);
            now.snapshot().close();
            return now.position();
        }
        publishAnew(subscription);
        return slot.subscribe(subscription.name());
    }

    @Override
    public LoggedSnapshot subscribe(Subscription subscription, int readers) {
        publishAnew(subscription);
        return createSlot(SQL.quote(subscription.name()), readers);
    }

    private void publishAnew(Subscription subscription) {
        unsubscribe(subscription.name());
        publication(subscription.name()).create(subscription.tables());
    }

    /** Only a new slot tells which position its snapshot stands at. */
    @Override
    public LoggedSnapshot snapshot(Subscription subscription, int readers) {
        return createSlot("crossdock_" + UUID.randomUUID().toString().replace("-", "") + " TEMPORARY", readers);
    }

    private LoggedSnapshot createSlot(String slot, int readers) {
        try (Session replication = link.openReplication()) {
            List<String> made = replication
                    .query(
                            row -> List.of(row.getString("snapshot_name"), row.getString("consistent_point")),
                            "CREATE_REPLICATION_SLOT " + slot + " LOGICAL pgoutput EXPORT_SNAPSHOT")
                    .get(0);
            return new LoggedSnapshot(PgSource.share(link, made.get(0), readers), new Position(made.get(1)));
        }
    }

    @Override
    public Position end() {
        return end(control);
    }

    /** Taking a transaction id writes a commit, which makes the server flush what lies before it. */
    static Position end(Session session) {
        return new Position(
                session.text(
                        "SELECT lsn, CASE WHEN lsn > pg_current_wal_flush_lsn() THEN txid_current() END FROM pg_current_wal_insert_lsn() lsn"));
    }

    @Override
    public Comparator<Position> order() {
        return Comparator.comparingLong(Lsn::of);
    }

    @Override
    public boolean omitsCascades() {
        return false;
    }

    @Override
    public void include(Subscription subscription) {
        publication(subscription.name()).include(subscription.tables());
    }

    @Override
    public void exclude(String name, TableName table) {
        publication(name).exclude(table);
    }

    @Override
    public Map<TableName, String> memos(Subscription subscription) {
        return new PgSurveyor(control, subscription).memos();
    }

    @Override
    public boolean continues(String earlier, String later) {
        return PgMemo.parse(later).continues(PgMemo.parse(earlier));
    }

    @Override
    public ChangeFeed open(Subscription subscription, Position after) {
        release(subscription.name());
        // The server would start at the slot's position without a word, were that the later one.
        if (!control.test("SELECT wal_status <> 'lost' AND confirmed_flush_lsn <= " + SQL.literal(after.text()) + " "
                + slot(subscription.name()))) {
            throw link.sessions
                    .logLost("the slot " + subscription.name() + " is gone, invalidated or past " + after + ".")
                    .exception();
        }
        // The server reads each change with the publication as it then was, so making it again would not help.
        if (!publication(subscription.name()).exists()) {
            throw link.sessions
                    .logLost("the publication " + subscription.name() + " was dropped.")
                    .exception();
        }
        return new PgFeed(link, subscription.name(), after, new PgWatch(link, subscription, announced));
    }

    @Override
    public OptionalLong retainedBytes(String name) {
        return control
                .texts("SELECT (pg_current_wal_insert_lsn() - restart_lsn)::bigint " + slot(name)
                        + " AND restart_lsn IS NOT NULL")
                .stream()
                .mapToLong(Long::parseLong)
                .findAny();
    }

    @Override
    public void unsubscribe(String name) {
        release(name);
        control.execute("SELECT pg_drop_replication_slot(slot_name) " + slot(name));
        publication(name).drop();
    }

    /** The caller holds the task's lock, so a session still on its slot is that of a runner that is gone. */
    private void release(String name) {
        Instant deadline = Instant.now().plus(SLOT_RELEASE);
        while (!control.texts("SELECT pg_terminate_backend(active_pid) " + slot(name) + " AND active")
                        .isEmpty()
                && Instant.now().isBefore(deadline)) {
            LockSupport.parkNanos(GLANCE.toNanos());
        }
    }

    static String slot(String name) {
        return "FROM pg_replication_slots WHERE database = current_database() AND slot_name = " + SQL.literal(name);
    }

    @Override
    public String wholeRowsSetting() {
        return "REPLICA IDENTITY FULL";
    }

    @Override
    public List<Problem> checkWholeRows(TableName table) {
        return control
                .texts(
                        "SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND relreplident <> 'f' AND coalesce(pg_partition_root(oid), oid) IN "
                                + SQL.oids(List.of(table)))
                .stream()
                .map(name -> new Problem(
                                Problem.Code.SCHEMA,
                                name,
                                "Its rules need whole rows, and the source logs only the key of a row that changes.",
                                "Have the source log its whole rows.")
                        .fixedBy("ALTER TABLE " + name + " REPLICA IDENTITY FULL"))
                .toList();
    }

    @Override
    public Condition condition(Table table, String sql) {
        return new RowCondition(table, sql, new PgManner(), SQL, control);
    }
}
