package org.crossdock.connector.mysql;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.RowCondition;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.ChangeLog;
import org.crossdock.spi.source.Condition;
import org.crossdock.spi.source.LoggedSnapshot;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Start;
import org.crossdock.spi.source.Subscription;

/** The binary log. The source keeps nothing for a task: its log must simply last. */
record Binlog(MyLink link) implements ChangeLog {

    /** Settings under which the log would not hold every change in a form that is read here, and what they must be. */
    private static final Map<String, String> NEEDED = new TreeMap<>(Map.of("log_bin", "ON", "binlog_format", "ROW"));

    /** What the server and the user lack for any stream. */
    List<Problem> checkServer() {
        return checkServer(List.of());
    }

    private List<Problem> checkServer(List<Table> tables) {
        List<Problem> problems = new ArrayList<>();
        Map<String, String> settings =
                link.variables("log_bin", "binlog_format", "log_slave_updates", "log_replica_updates", "wsrep_on");
        NEEDED.forEach((name, needed) -> {
            if (!settings.getOrDefault(name, needed).equalsIgnoreCase(needed)) {
                problems.add(link.sessions
                        .problem(
                                Problem.Code.SERVER_SETTING,
                                "Its " + name + " is " + settings.get(name) + ", so its changes cannot be streamed.",
                                "Set " + name + " to '" + needed + "' on the source and "
                                        + (name.equals("log_bin") ? "restart it" : "have the application reconnect")
                                        + ", or use mode full.")
                        .fixedBy(
                                name.equals("log_bin")
                                        ? new String[0]
                                        : new String[] {link.setting(name, "'" + needed + "'")}));
            }
        });
        if ("OFF".equals(settings.getOrDefault("log_replica_updates", settings.get("log_slave_updates")))
                && ("ON".equals(settings.get("wsrep_on")) || isReplica())) {
            problems.add(link.sessions.problem(
                    Problem.Code.SERVER_SETTING,
                    "It is a replica or a Galera node that does not log the changes it receives.",
                    "Turn log_replica_updates on, or name the primary."));
        }
        Grants grants = new Grants(link.control);
        if (!grants.hasGlobal("REPLICATION SLAVE", "REPLICATION REPLICA")
                || !grants.hasGlobal("REPLICATION CLIENT", "BINLOG MONITOR", "SUPER")
                || !grants.hasAnywhere("LOCK TABLES", "RELOAD", "FLUSH_TABLES")) {
            problems.add(link.sessions
                    .problem(
                            Problem.Code.PRIVILEGE,
                            "The user may not read the log, or tie a snapshot to it.",
                            "Grant REPLICATION SLAVE and REPLICATION CLIENT on *.*, and LOCK TABLES on the databases; or use mode full.")
                    .fixedBy(streamingGrants(grants, tables)));
        }
        return problems;
    }

    private static String[] streamingGrants(Grants grants, List<Table> tables) {
        return Stream.concat(
                        Stream.of(grants.on("*.*", "REPLICATION SLAVE, REPLICATION CLIENT")),
                        tables.stream()
                                .map(table -> table.name().namespace())
                                .distinct()
                                .map(database -> grants.onDatabase(database, List.of("LOCK TABLES"))))
                .toArray(String[]::new);
    }

    boolean isReplica() {
        return link.isMariaDb()
                ? link.control
                                .query(row -> row.getLong(2) > 0, "SHOW GLOBAL STATUS LIKE 'Slave_received_heartbeats'")
                                .contains(true)
                        || link.control.test("SELECT @@gtid_slave_pos <> ''")
                : !link.control
                        .texts(link.isMySql(8, 0, 22) ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS")
                        .isEmpty();
    }

    @Override
    public List<Problem> check(Subscription subscription) {
        List<Problem> problems = checkServer(subscription.tables());
        if (problems.isEmpty()) {
            List<String> filters = link.control
                    .query(
                            row -> List.of(row.getString("Binlog_Do_DB"), row.getString("Binlog_Ignore_DB")),
                            LogServer.status(link))
                    .get(0);
            subscription.tables().stream()
                    .map(table -> table.name().namespace())
                    .distinct()
                    .filter(database -> !filters.get(0).isEmpty()
                                    && !List.of(filters.get(0).split(",", -1)).contains(database)
                            || List.of(filters.get(1).split(",", -1)).contains(database))
                    .forEach(database -> problems.add(link.sessions.problem(
                            Problem.Code.SERVER_SETTING,
                            "It keeps the changes of " + database + " out of its log.",
                            "Change binlog-do-db or binlog-ignore-db, or use mode full.")));
        }
        problems.addAll(checkImages(subscription.tables()));
        for (Table table : subscription.tables()) {
            if (!MySource.isTransactional(table)) {
                problems.add(new Problem(
                                Problem.Code.SCHEMA,
                                table.name().toString(),
                                "It is not an InnoDB table, so no snapshot of it can be tied to the log.",
                                "Convert it to InnoDB on the source, exclude it, or use mode full.")
                        .fixedBy(MyDdl.toInnoDb(table.name())));
            }
            table.columns().stream()
                    .filter(column -> column.type().kind() == ValueType.Kind.OTHER && !MariaDbForms.isPrinted(column))
                    .forEach(column -> problems.add(new Problem(
                            Problem.Code.SCHEMA,
                            table.name() + ", column " + column.name(),
                            "Crossdock cannot read the type " + column.declaration() + " from the log.",
                            column.declaration().contains("?")
                                    ? "Grant CREATE TEMPORARY TABLES, which is needed to tell emoji from question marks in its labels."
                                    : "Exclude the table, or use mode full.",
                            column.declaration().contains("?")
                                    ? List.of(new Grants(link.control)
                                            .onDatabase(table.name().namespace(), List.of("CREATE TEMPORARY TABLES")))
                                    : List.of())));
        }
        return problems;
    }

    /** A table whose rows the log does not tell is copied again, which would never end if that were the rule. */
    private List<Problem> checkImages(List<Table> tables) {
        String image = link.control.text("SELECT @@global.binlog_row_image");
        if (image.startsWith("FULL")) {
            return List.of();
        }
        boolean editsJson =
                link.isMySql(8, 0, 3) && link.control.test("SELECT @@global.binlog_row_value_options <> ''");
        return tables.stream()
                .flatMap(table -> RowImages.lack(table, link, image.equals("MINIMAL"), editsJson)
                        .map(lack -> new Problem(
                                        Problem.Code.SERVER_SETTING,
                                        table.name().toString(),
                                        "The source's binlog_row_image is " + image + ", so its log leaves out " + lack
                                                + ".",
                                        "Set binlog_row_image to FULL on the source and have the application reconnect, exclude the table, or use mode full.")
                                .fixedBy(link.setting("binlog_row_image", "'FULL'")))
                        .stream())
                .toList();
    }

    @Override
    public List<Problem> checkStart(Subscription subscription, Start start) {
        return new Starts(link).check(subscription, start);
    }

    @Override
    public Position subscribeAt(Subscription subscription, Start start) {
        return new Starts(link).position(start);
    }

    @Override
    public Optional<String> objectionToTakingOver(Position reached, boolean copying) {
        LogServer server = new LogServer(link);
        LogPosition position = LogPosition.parse(reached);
        if (position.placeOn(server.id()).isPresent()) {
            return Optional.empty();
        }
        return copying
                ? Optional.of("The copy is not complete, and may have read rows that this server lacks.")
                : server.objection(position);
    }

    @Override
    public LoggedSnapshot subscribe(Subscription subscription, int readers) {
        return snapshot(subscription, readers);
    }

    @Override
    public LoggedSnapshot snapshot(Subscription subscription, int readers) {
        return new Snapshots(link, subscription.tables()).logged(readers);
    }

    @Override
    public Position end() {
        return new LogServer(link).end().position();
    }

    /** By place on one server, and else by GTIDs. Of two sets that have parted ways, neither reaches the other. */
    @Override
    public Comparator<Position> order() {
        return Comparator.comparing(LogPosition::parse, (one, other) -> {
            Optional<Place> place = other.placeOn(one.server());
            if (place.isPresent()) {
                return one.place().orElseThrow().compareTo(place.get());
            }
            Gtids ours = Gtids.parse(link, one.gtids().orElse(""));
            Gtids theirs = Gtids.parse(link, other.gtids().orElse(""));
            return !ours.covers(theirs) ? -1 : theirs.covers(ours) ? 0 : 1;
        });
    }

    @Override
    public boolean omitsCascades() {
        return !link.isMySql(9, 6, 0) || link.control.test("SELECT @@innodb_native_foreign_keys");
    }

    @Override
    public ChangeFeed open(Subscription subscription, Position after) {
        return new BinlogFeed(link, subscription, after);
    }

    @Override
    public void unsubscribe(String name) {
        // The source keeps nothing for a task.
    }

    @Override
    public String wholeRowsSetting() {
        return "binlog_row_image=FULL";
    }

    @Override
    public List<Problem> checkWholeRows(TableName table) {
        return link.control.text("SELECT @@global.binlog_row_image").startsWith("FULL")
                ? List.of()
                : List.of(new Problem(
                                Problem.Code.SERVER_SETTING,
                                table.toString(),
                                "Its rules need whole rows, and the source's binlog_row_image is not FULL.",
                                "Set that on the source, and have the application reconnect.")
                        .fixedBy(link.setting("binlog_row_image", "'FULL'")));
    }

    @Override
    public Condition condition(Table table, String sql) {
        return new RowCondition(table, sql, new MyManner(table), MyDialect.SQL, link.control);
    }
}
