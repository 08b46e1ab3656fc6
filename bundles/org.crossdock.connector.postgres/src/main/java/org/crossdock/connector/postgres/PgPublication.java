package org.crossdock.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;

/** The publication that names a subscription's tables, and what a table needs to be in it. */
record PgPublication(Session session, String name) {
    /** From version 18 a table whose whole row is its identity refuses updates unless its generated columns are published. */
    private static final String PUBLISHES_GENERATED = "current_setting('server_version_num')::int >= 180000";

    /** That the publication b has the options that it was made with. Not every version has every column. */
    static final String HAS_OUR_OPTIONS =
            "pubinsert AND pubupdate AND pubdelete AND pubtruncate AND NOT pubviaroot AND to_jsonb(b) ->> 'pubgencols' IS DISTINCT FROM 'n'";

    /** That its member r has a row filter or a list of columns. */
    static final String IS_NARROWED = "jsonb_strip_nulls(to_jsonb(r)) ?| '{prqual,prattrs}'";

    private static final Duration GLANCE = Duration.ofMillis(50);

    List<Problem> check(Collection<Table> tables) {
        List<Problem> problems = new ArrayList<>(flaws(tables).values());
        session.query(
                        row -> List.of(row.getString(1), row.getString(2)),
                        "SELECT oid::regclass, relowner::regrole FROM pg_class WHERE NOT pg_has_role(relowner, 'USAGE') AND oid IN "
                                + oids(tables))
                .forEach(table -> problems.add(
                        0,
                        new Problem(
                                        Problem.Code.PRIVILEGE,
                                        table.get(0),
                                        "Only its owner may publish its changes.",
                                        "Make the user a member of the role that owns it, which gives it all rights of that role.")
                                .fixedBy(new PgFixes(session).grant(table.get(1)))));
        return problems;
    }

    /** What keeps the log from telling all changes of a table, or would make the source refuse them. */
    Map<TableName, Problem> flaws(Collection<Table> all) {
        Map<TableName, Table> tables = Table.byName(List.copyOf(all));
        Map<TableName, Problem> flaws = new LinkedHashMap<>();
        session.query(
                        row -> {
                            TableName table = new TableName(row.getString(1), row.getString(2));
                            return flaw(requireNonNull(tables.get(table)), row)
                                    .map(problem -> Map.entry(table, problem));
                        },
                        """
                SELECT n.nspname, r.relname, c.oid::regclass AS name, c.relkind = 'f' AS remote, c.relpersistence = 'p' AS logged, c.relreplident = 'f' AS whole, %s AS recent,
                       ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attgenerated <> '' AND NOT (attgenerated = 's' AND %1$s)) AS generated,
                       ARRAY(SELECT attname::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey[0:indnkeyatts - 1])
                             WHERE indrelid = c.oid AND indimmediate AND (indisreplident OR indisprimary AND c.relreplident = 'd')) AS identity
                FROM pg_class r JOIN pg_namespace n ON n.oid = r.relnamespace
                CROSS JOIN LATERAL (SELECT r.oid UNION SELECT relid FROM pg_partition_tree(r.oid)) m(oid) JOIN pg_class c ON c.oid = m.oid
                WHERE c.relkind IN ('r', 'f') AND r.oid IN %s""".formatted(PUBLISHES_GENERATED, oids(all)))
                .forEach(found -> found.ifPresent(flaw -> flaws.putIfAbsent(flaw.getKey(), flaw.getValue())));
        return flaws;
    }

    private static Optional<Problem> flaw(Table table, ResultSet row) throws SQLException {
        String name = row.getString("name");
        BiFunction<String, String, Optional<Problem>> flaw =
                (cause, remedy) -> Optional.of(new Problem(Problem.Code.SCHEMA, name, cause, remedy));
        String alter = "ALTER TABLE " + name;
        List<String> generated = List.of((String[]) row.getArray("generated").getArray());
        if (row.getBoolean("remote")) {
            return flaw.apply(
                    "This partition is a foreign table, so its changes cannot be streamed.",
                    "Detach it, exclude " + table.name() + ", or use mode full.");
        }
        if (!row.getBoolean("logged")) {
            return flaw.apply(
                            "The table is unlogged, so its changes cannot be streamed.",
                            "Have the source log it, or exclude it.")
                    .map(problem -> problem.fixedBy(alter + " SET LOGGED"));
        }
        if (table.stored().stream().anyMatch(column -> generated.contains(column.name()))) {
            return flaw.apply(
                    "The log leaves out its generated columns " + generated + ", and the target cannot compute them.",
                    "Exclude the table, or use mode full.");
        }
        if (row.getBoolean("whole") && row.getBoolean("recent") && !generated.isEmpty()) {
            return flaw.apply(
                    "Its replica identity holds the virtual columns " + generated
                            + ", and publishing it would make the source refuse updates and deletes.",
                    "Give it a primary key, and run ALTER TABLE " + name + " REPLICA IDENTITY DEFAULT.");
        }
        if (!row.getBoolean("whole")
                && (table.key().isEmpty()
                        || !List.of((String[]) row.getArray("identity").getArray())
                                .containsAll(table.key()))) {
            return flaw.apply(
                            "Its replica identity does not identify its rows, and publishing it could make the source refuse updates and deletes.",
                            "Give it a primary key, or have the source log its whole rows.")
                    .map(problem -> problem.fixedBy(alter + " REPLICA IDENTITY FULL"));
        }
        return Optional.empty();
    }

    void create(List<Table> tables) {
        session.execute("CREATE PUBLICATION " + SQL.quote(name) + " WITH " + options());
        add(tables.stream().map(SQL::only).toList());
    }

    private String options() {
        return "(publish = 'insert, update, delete, truncate', publish_via_partition_root = false"
                + (session.test("SELECT " + PUBLISHES_GENERATED) ? ", publish_generated_columns = stored)" : ")");
    }

    boolean exists() {
        return session.test("SELECT true FROM pg_publication WHERE pubname = " + SQL.literal(name));
    }

    /** A statement locks all the tables that it names, and the server has room for only some thousand locks. */
    private void add(List<String> tables) {
        PgCatalog.batches(tables)
                .forEach(batch -> session.execute(
                        "ALTER PUBLICATION " + SQL.quote(name) + " ADD TABLE " + String.join(", ", batch)));
    }

    /** A partitioned table brings its partitions, those to come too, even with ONLY. */
    void include(List<Table> tables) {
        undoChanges();
        List<String> missing = session.texts("SELECT 'ONLY ' || oid::regclass FROM pg_class WHERE oid IN "
                + oids(tables) + " AND oid NOT IN " + members());
        if (!missing.isEmpty()) {
            add(missing);
            // There, a feed that reads a transaction which spans a table's inclusion misses the table's later rows.
            if (session.test("SELECT " + PgChangeLog.LACKS_DECODING_FIXES)) {
                outwaitWriters(tables);
            }
        }
    }

    /** Someone may have narrowed it. Each table concerned must then enter it anew, which tells the feed to copy that table again. */
    private void undoChanges() {
        String alter = "ALTER PUBLICATION " + SQL.quote(name);
        boolean reset = session.test(
                "SELECT NOT (" + HAS_OUR_OPTIONS + ") FROM pg_publication b WHERE pubname = " + SQL.literal(name));
        List<String> narrowed = session.texts("""
                SELECT prrelid::regclass FROM (
                  SELECT prrelid, bool_or(%s) OVER (PARTITION BY coalesce(pg_partition_root(prrelid), prrelid)) AS narrowed
                  FROM pg_publication_rel r JOIN pg_publication b ON b.oid = prpubid WHERE pubname = %s) m
                WHERE narrowed OR %s""".formatted(IS_NARROWED, SQL.literal(name), reset));
        if (reset || !narrowed.isEmpty()) {
            session.execute(Stream.concat(
                            narrowed.stream().map(table -> alter + " DROP TABLE ONLY " + table),
                            reset ? Stream.of(alter + " SET " + options()) : Stream.empty())
                    .collect(joining("; ")));
        }
    }

    /** So that no feed which begins later reads their transactions. */
    private void outwaitWriters(List<Table> tables) {
        String writing =
                "SELECT virtualtransaction FROM pg_locks WHERE mode = 'RowExclusiveLock' AND coalesce(pg_partition_root(relation), relation) IN "
                        + oids(tables);
        for (List<String> writers = session.texts(writing);
                !writers.isEmpty();
                writers = session.texts(
                        writing + " AND virtualtransaction = ANY (" + SQL.array(writers.stream()) + ")")) {
            LockSupport.parkNanos(GLANCE.toNanos());
        }
    }

    void exclude(TableName table) {
        if (session.test("SELECT to_regclass(" + SQL.literal(SQL.quote(table)) + ") IN " + members())) {
            session.execute("ALTER PUBLICATION " + SQL.quote(name) + " DROP TABLE ONLY " + SQL.quote(table));
        }
    }

    void drop() {
        session.execute("DROP PUBLICATION IF EXISTS " + SQL.quote(name));
    }

    private String members() {
        return "(SELECT prrelid FROM pg_publication_rel JOIN pg_publication p ON p.oid = prpubid WHERE pubname = "
                + SQL.literal(name) + ")";
    }

    private static String oids(Collection<Table> tables) {
        return SQL.oids(tables.stream().map(Table::name).toList());
    }
}
