package org.crossdock.connector.postgres;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlStateStore;
import org.crossdock.spi.Catalog;
import org.crossdock.spi.assess.ScratchSpace;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;

/** Lists what a PostgreSQL database holds. A partitioned table counts as one. */
record PgCatalog(Session session, boolean ofTarget) implements Catalog {
    private static final int BATCH = 50;

    static boolean isPartitioned(Table table) {
        return table.options().startsWith("PARTITION BY");
    }

    @Override
    public List<String> namespaces() {
        return session.texts("SELECT nspname FROM pg_namespace WHERE nspname !~ '^(pg_|" + ScratchSpace.PREFIX
                + ")' AND nspname NOT IN ('information_schema', '" + SqlStateStore.SCHEMA + "') ORDER BY 1");
    }

    @Override
    public List<TableSummary> tables(String namespace) {
        // Sizes come from the statistics where there are any, since asking for a file's size waits for the table's
        // lock. The live rows count twice if a session analyses a table that it has just filled.
        return session.query(
                row -> new TableSummary(new TableName(namespace, row.getString(1)), row.getLong(2), row.getLong(3)),
                """
                SELECT c.relname,
                       sum(greatest(p.reltuples, 0, least(pg_stat_get_live_tuples(p.oid),
                           CASE WHEN p.reltuples > 0 THEN pg_stat_get_tuples_inserted(p.oid) - pg_stat_get_tuples_deleted(p.oid) END)))::bigint,
                       sum(CASE WHEN p.relpages > 0 OR p.oid = ANY (locked) THEN (p.relpages::bigint + coalesce(t.relpages, 0)) * 8192
                                ELSE coalesce(pg_table_size(p.oid), 0) END)
                FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                CROSS JOIN (SELECT ARRAY(SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock') OFFSET 0) l(locked)
                CROSS JOIN LATERAL (SELECT c.oid WHERE c.relkind = 'r'
                                    UNION ALL SELECT relid FROM pg_partition_tree(CASE WHEN c.relkind = 'p' THEN c.oid END)) m(oid)
                JOIN pg_class p ON p.oid = m.oid AND (p.relkind <> 'p' OR p.oid = c.oid)
                LEFT JOIN pg_class t ON t.oid = p.reltoastrelid
                WHERE n.nspname = %s AND c.relkind IN ('r', 'p') AND NOT c.relispartition
                  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
                GROUP BY 1 ORDER BY 1""".formatted(SQL.literal(namespace)));
    }

    @Override
    public List<Table> describe(Collection<TableName> names, String forEngine) {
        return new PgDescriber(session, names, forEngine.equals(PostgresConnector.ENGINE), ofTarget).tables();
    }

    @Override
    public List<String> otherObjects(String namespace) {
        return session.texts("""
                WITH n AS (SELECT oid, nspname FROM pg_namespace WHERE nspname = %s)
                SELECT label FROM (
                  SELECT c.oid, CASE relkind WHEN 'v' THEN 'view ' WHEN 'm' THEN 'materialized view ' WHEN 'S' THEN 'sequence '
                                ELSE 'foreign table ' END || nspname || '.' || relname
                  FROM pg_class c JOIN n ON n.oid = relnamespace WHERE relkind IN ('v', 'm', 'f') OR relkind = 'S'
                    AND NOT EXISTS (SELECT FROM pg_depend WHERE refobjid = c.oid AND classid = 'pg_attrdef'::regclass)
                  UNION ALL SELECT p.oid, 'routine ' || nspname || '.' || proname FROM pg_proc p JOIN n ON n.oid = pronamespace
                  UNION ALL SELECT t.oid, 'trigger ' || tgname || ' on ' || nspname || '.' || relname
                  FROM pg_trigger t JOIN pg_class c ON c.oid = tgrelid JOIN n ON n.oid = relnamespace WHERE NOT tgisinternal
                ) o(oid, label) WHERE NOT EXISTS (SELECT FROM pg_depend WHERE objid = o.oid AND deptype IN ('e', 'i'))
                ORDER BY 1""".formatted(SQL.literal(namespace)));
    }

    @Override
    public List<SchemaObject> objects(Collection<String> namespaces) {
        return PgObjects.read(session, namespaces);
    }

    @Override
    public List<Counter> counters(Collection<Table> tables) {
        return read(sequences(session, tables.stream().map(Table::name).toList()));
    }

    @Override
    public List<Counter> sequenceCounters(Collection<TableName> sequences) {
        return read(standing(session, sequences));
    }

    private List<Counter> read(List<Sequence> sequences) {
        List<Counter> counters = new ArrayList<>();
        for (List<Sequence> batch : batches(sequences)) {
            counters.addAll(session.query(
                    row -> new Counter(
                            batch.get(row.getInt(1)).table(),
                            batch.get(row.getInt(1)).column(),
                            row.getLong(2)),
                    IntStream.range(0, batch.size())
                            .mapToObj(i -> "SELECT " + i + ", greatest(" + Long.MIN_VALUE + ", least(" + Long.MAX_VALUE
                                    + ", " + batch.get(i).next() + ")) FROM "
                                    + batch.get(i).name())
                            .collect(joining(" UNION ALL "))));
        }
        return counters;
    }

    /** Each relation in a transaction takes locks, of which the server has only so many. */
    static <T> List<List<T>> batches(List<T> all) {
        return IntStream.iterate(0, first -> first < all.size(), first -> first + BATCH)
                .mapToObj(first -> all.subList(first, Math.min(all.size(), first + BATCH)))
                .toList();
    }

    /**
     * The sequence that fills a column, under its quoted name.
     *
     * @param direction 1, or -1 if it counts down
     */
    record Sequence(TableName table, String column, String name, boolean readable, int direction) {
        private static Sequence of(ResultSet row) throws SQLException {
            return new Sequence(
                    new TableName(row.getString(1), row.getString(2)),
                    row.getString(3),
                    row.getString(4),
                    row.getBoolean(5),
                    row.getInt(6));
        }

        /** The nearest value that it has not given, from its own row. */
        String next() {
            return "(last_value::numeric + is_called::int * " + direction + ")";
        }
    }

    /** Those of the names that are sequences. */
    static List<Sequence> standing(Session session, Collection<TableName> names) {
        return session.query(Sequence::of, """
                SELECT nspname, relname, '', seqrelid::regclass, true, sign(seqincrement)::int FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid
                JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid IN %s""".formatted(SQL.oids(names)));
    }

    static List<Sequence> sequences(Session session, Collection<TableName> tables) {
        return session.query(Sequence::of, """
                SELECT n.nspname, c.relname, a.attname, s.seqrelid::regclass, has_sequence_privilege(s.seqrelid, 'SELECT'), sign(seqincrement)::int
                FROM (SELECT refobjid, refobjsubid, objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'i'
                      UNION SELECT adrelid, adnum, refobjid FROM pg_attrdef d JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = d.oid
                ) u(relation, attnum, sequence)
                JOIN pg_sequence s ON s.seqrelid = u.sequence JOIN pg_class c ON c.oid = u.relation
                JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = u.attnum
                WHERE c.oid IN %s""".formatted(SQL.oids(tables)));
    }
}
