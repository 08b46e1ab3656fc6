package org.crossdock.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.Sessions;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.target.SchemaWriter;

/** Creates bare tables, and adds every index after the load. */
final class PgSchemaWriter implements SchemaWriter {
    /** Each table in a transaction takes locks, of which the server has only so many. */
    private static final int TABLES_PER_TRANSACTION = 50;

    private final Session session;

    PgSchemaWriter(Session session) {
        this.session = session;
        // The default of 64 MB sends the sort of any large index to disk.
        session.execute(
                "SELECT set_config('maintenance_work_mem', greatest(setting::int, 262144)::text, false) FROM pg_settings WHERE name = 'maintenance_work_mem'");
    }

    @Override
    public void create(List<Table> tables) {
        Map<String, Column> enumerations = new LinkedHashMap<>();
        tables.forEach(table -> table.columns()
                .forEach(column -> PgDdl.enumeration(column).ifPresent(type -> enumerations.put(type, column))));
        String types = SQL.array(enumerations.keySet().stream());
        session.texts("SELECT unnest("
                        + SQL.array(tables.stream()
                                .map(table -> table.name().namespace())
                                .distinct()) + ") UNION SELECT (parse_ident(unnest(" + types
                        + ")))[1] EXCEPT SELECT nspname FROM pg_namespace")
                .forEach(schema -> session.execute("CREATE SCHEMA IF NOT EXISTS " + SQL.quote(schema)));
        session.texts("SELECT t FROM unnest(" + types + ") t WHERE to_regtype(t) IS NULL")
                .forEach(type -> session.execute(PgDdl.createEnumeration(requireNonNull(enumerations.get(type)))));
        for (int first = 0; first < tables.size(); first += TABLES_PER_TRANSACTION) {
            session.execute(tables.subList(first, Math.min(tables.size(), first + TABLES_PER_TRANSACTION)).stream()
                    .flatMap(table -> PgDdl.create(table).stream())
                    .collect(joining(";\n", "BEGIN;\n", ";\nCOMMIT")));
        }
    }

    @Override
    public List<List<Index>> indexGroups(Table table) {
        return table.indexes().stream().map(List::of).toList();
    }

    @Override
    public void buildIndexes(Table table, List<Index> group) {
        for (Index index : group) {
            // A killed runner's server session may still be building it.
            String lock = "(hashtext(" + SQL.literal(SQL.quote(table.name())) + "), hashtext("
                    + SQL.literal(index.name()) + "))";
            session.execute("SELECT pg_advisory_lock" + lock);
            if (!session.test(
                    "SELECT EXISTS (SELECT FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = "
                            + SQL.regclass(table.name()) + " AND relname = " + SQL.literal(index.name()) + ")")) {
                session.execute(PgDdl.index(table, index).get(0));
            }
            session.execute("SELECT pg_advisory_unlock" + lock);
        }
    }

    /** A definition says nothing of an index's comment, tablespace, statistics, clustering or partitions. */
    @Override
    public void dropIndexes(Table table, List<Index> indexes) {
        session.texts("""
                SELECT c.oid::regclass FROM pg_index JOIN pg_class c ON c.oid = indexrelid
                WHERE indrelid = %s AND relname = ANY (%s) AND relkind = 'i' AND reltablespace = 0
                  AND NOT (indisunique OR indisexclusion OR indisclustered OR relispartition) AND obj_description(c.oid, 'pg_class') IS NULL
                  AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attstattarget >= 0)""".formatted(
                        SQL.regclass(table.name()), SQL.array(indexes.stream().map(Index::name))))
                .forEach(index -> session.execute("DROP INDEX IF EXISTS " + index));
    }

    @Override
    public void finish(List<Table> tables) {
        Set<List<String>> present = Set.copyOf(session.query(
                row -> List.of(row.getString(1), row.getString(2), row.getString(3)),
                "SELECT nspname, relname, conname FROM pg_constraint JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid IN "
                        + SQL.oids(tables.stream().map(Table::name).toList())));
        for (Table table : tables) {
            table.indexes().stream()
                    .filter(index -> PgDdl.isAttached(index)
                            && !present.contains(List.of(
                                    table.name().namespace(), table.name().name(), index.name())))
                    .forEach(index -> session.execute(PgDdl.index(table, index).get(1)));
        }
        for (Table table : tables) {
            table.foreignKeys().stream()
                    .filter(key -> !present.contains(
                            List.of(table.name().namespace(), table.name().name(), key.name())))
                    .forEach(key -> addForeignKey(table, key));
        }
    }

    private void addForeignKey(Table table, ForeignKey key) {
        try {
            session.execute(PgDdl.foreignKey(table, key));
        } catch (CrossdockException failure) {
            SQLException error = Session.origin(failure)
                    .filter(origin -> "23503".equals(origin.getSQLState()))
                    .orElseThrow(() -> failure);
            throw new Problem(
                            Problem.Code.SCHEMA,
                            table.name() + ", foreign key " + key.name(),
                            "The target refuses it: " + Sessions.sentence(error),
                            "If the source has such rows too, add the key unchecked and run the task again: "
                                    + PgDdl.foreignKey(table, key)
                                    + " NOT VALID.")
                    .exception(error);
        }
    }

    @Override
    public void advance(List<Counter> counters) {
        Map<List<Object>, Long> next = counters.stream()
                .collect(Collectors.toMap(
                        counter -> List.of(counter.table(), counter.column()), Counter::next, Math::max));
        for (PgCatalog.Sequence sequence : PgCatalog.sequences(
                session, counters.stream().map(Counter::table).toList())) {
            Long value = next.get(List.of(sequence.table(), sequence.column()));
            if (value != null) {
                String name = SQL.literal(sequence.name()) + "::regclass";
                session.execute("SELECT setval(" + name + ", least(" + (value - 1) + ", seqmax)) FROM "
                        + sequence.name() + ", pg_sequence WHERE seqrelid = " + name
                        + " AND last_value::numeric + is_called::int < " + value);
            }
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
