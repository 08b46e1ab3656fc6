package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlStateStore;
import org.crossdock.spi.Catalog;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;

/** Lists what a PostgreSQL database holds. A partitioned table counts as one. */
record PgCatalog(Session session, boolean ofTarget) implements Catalog {
    static boolean isPartitioned(Table table) {
        return table.options().startsWith("PARTITION BY");
    }

    @Override
    public List<String> namespaces() {
        return session.texts(
                "SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname NOT IN ('information_schema', '"
                        + SqlStateStore.SCHEMA + "') ORDER BY 1");
    }

    @Override
    public List<TableSummary> tables(String namespace) {
        // Sizes come from the statistics where there are any, since asking for a file's size waits for the table's
        // lock.
        return session.query(
                row -> new TableSummary(new TableName(namespace, row.getString(1)), row.getLong(2), row.getLong(3)),
                """
                SELECT c.relname, sum(greatest(p.reltuples, pg_stat_get_live_tuples(p.oid)))::bigint,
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
    public List<Counter> counters(Collection<Table> tables) {
        List<Counter> counters = new ArrayList<>();
        for (Sequence sequence :
                sequences(session, tables.stream().map(Table::name).toList())) {
            counters.add(new Counter(
                    sequence.table(),
                    sequence.column(),
                    Long.parseLong(session.text("SELECT least(last_value::numeric + is_called::int, " + Long.MAX_VALUE
                            + ") FROM " + sequence.name()))));
        }
        return counters;
    }

    /** The sequence that fills a column, under its quoted name. */
    record Sequence(TableName table, String column, String name, boolean readable) {}

    static List<Sequence> sequences(Session session, Collection<TableName> tables) {
        return session.query(
                row -> new Sequence(
                        new TableName(row.getString(1), row.getString(2)),
                        row.getString(3),
                        row.getString(4),
                        row.getBoolean(5)),
                """
                SELECT n.nspname, c.relname, a.attname, s.seqrelid::regclass, has_sequence_privilege(s.seqrelid, 'SELECT')
                FROM (SELECT refobjid, refobjsubid, objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'i'
                      UNION SELECT adrelid, adnum, refobjid FROM pg_attrdef d JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = d.oid
                ) u(relation, attnum, sequence)
                JOIN pg_sequence s ON s.seqrelid = u.sequence JOIN pg_class c ON c.oid = u.relation
                JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = u.attnum
                WHERE c.oid IN %s""".formatted(SQL.oids(tables)));
    }
}
