package org.crossdock.connector.postgres;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.Sessions;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.SchemaWriter;

/** Creates bare tables, and adds every index after the load. */
final class PgSchemaWriter implements SchemaWriter {
    /** A schema, a relation, a routine or another object exists. */
    private static final Set<String> DUPLICATE = Set.of("42P06", "42P07", "42723", "42710");

    private final Session session;
    private final boolean onThisMachine;

    PgSchemaWriter(Session session, boolean onThisMachine) {
        this.session = session;
        this.onThisMachine = onThisMachine;
        // The default of 64 MB sends the sort of any large index to disk.
        session.execute(
                "SELECT set_config('maintenance_work_mem', greatest(setting::int, 262144)::text, false) FROM pg_settings WHERE name = 'maintenance_work_mem'");
        // A routine's body may name what is made after it.
        session.execute("SET check_function_bodies = off");
    }

    @Override
    public void create(List<Table> tables) {
        Map<String, Column> enumerations = new LinkedHashMap<>();
        tables.forEach(table -> table.columns()
                .forEach(column -> PgDdl.enumeration(column).ifPresent(type -> enumerations.put(type, column))));
        String types = SQL.array(enumerations.keySet().stream());
        createSchemas(
                "SELECT (parse_ident(unnest(" + types + ")))[1] UNION ",
                tables.stream().map(Table::name));
        PgEnums enums = new PgEnums(session);
        enumerations.values().forEach(column -> enums.provide(column).forEach(session::execute));
        Map<TableName, Table> byName = Table.byName(tables);
        List<Table> parentsFirst = tables.stream()
                .sorted(Comparator.comparingInt(table -> ancestry(table, byName)))
                .toList();
        PgCatalog.batches(parentsFirst)
                .forEach(batch -> atOnce(batch.stream().flatMap(table -> PgDdl.create(table).stream())));
    }

    private static int ancestry(Table table, Map<TableName, Table> all) {
        return table.inheritance().parents().stream()
                .flatMap(parent -> Stream.ofNullable(all.get(parent)))
                .mapToInt(parent -> 1 + ancestry(parent, all))
                .max()
                .orElse(0);
    }

    private void createSchemas(String others, Stream<TableName> contents) {
        session.texts(others + "SELECT unnest("
                        + SQL.array(contents.map(TableName::namespace).distinct())
                        + ") EXCEPT SELECT nspname FROM pg_namespace")
                .forEach(schema -> session.execute("CREATE SCHEMA IF NOT EXISTS " + SQL.quote(schema)));
    }

    /** As one transaction and one round trip, and as text that the driver does not cut at its semicolons. */
    private void atOnce(Stream<String> statements) {
        session.execute("DO "
                + SQL.literal(statements
                        .map(sql -> "EXECUTE " + SQL.literal(sql) + ";\n")
                        .collect(joining("", "BEGIN\n", "END"))));
    }

    @Override
    public Map<SchemaObject.Id, String> define(List<SchemaObject> objects, Consumer<String> notes) {
        Map<SchemaObject.Id, String> refusals = new HashMap<>();
        for (List<SchemaObject> batch : PgCatalog.batches(objects)) {
            if (attempt(batch).isPresent()) {
                batch.forEach(object -> attempt(List.of(object))
                        .filter(error -> !DUPLICATE.contains(String.valueOf(error.getSQLState())))
                        .ifPresent(error -> refusals.put(
                                object.id(), Sessions.sentence(error).replaceFirst("(?s); Where: .*", "."))));
            }
        }
        return refusals;
    }

    /** Makes all or none, and returns the server's objection. */
    private Optional<SQLException> attempt(List<SchemaObject> objects) {
        try {
            createSchemas("", objects.stream().map(object -> object.id().name()));
            atOnce(objects.stream()
                    .flatMap(object -> object.statements().stream()
                            .map(sql -> object.kind() == SchemaObject.Kind.NAMESPACE
                                    ? "COMMENT ON SCHEMA "
                                            + SQL.quote(object.id().name().namespace()) + sql
                                    : sql)));
            return Optional.empty();
        } catch (CrossdockException failure) {
            return Optional.of(Session.refusal(failure));
        }
    }

    @Override
    public List<List<Index>> indexGroups(Table table) {
        return table.indexes().stream().map(List::of).toList();
    }

    @Override
    public void buildIndexes(Table table, List<Index> group) {
        // The table's indexes are built side by side. Where that fills the cores, the server's own helpers only add
        // work.
        String helpers =
                onThisMachine && table.indexes().size() >= Runtime.getRuntime().availableProcessors()
                        ? "SET LOCAL max_parallel_maintenance_workers = 0; "
                        : "";
        for (Index index : group) {
            // A killed runner's server session may still be building it.
            String lock = "(hashtext(" + SQL.literal(SQL.quote(table.name())) + "), hashtext("
                    + SQL.literal(index.name()) + "))";
            session.execute("DO "
                    + SQL.literal("BEGIN " + helpers + "PERFORM pg_advisory_xact_lock" + lock
                            + "; IF NOT EXISTS (SELECT FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = "
                            + SQL.regclass(table.name())
                            + " AND relname = " + SQL.literal(index.name()) + ") THEN EXECUTE "
                            + SQL.literal(PgDdl.index(table, index).get(0)) + "; END IF; END"));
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
        List<String> keys = tables.stream()
                .flatMap(table -> table.indexes().stream()
                        .filter(index -> PgDdl.isAttached(table, index)
                                && !present.contains(List.of(
                                        table.name().namespace(), table.name().name(), index.name())))
                        .map(index -> PgDdl.index(table, index).get(1)))
                .toList();
        PgCatalog.batches(keys).forEach(batch -> atOnce(batch.stream()));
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
        Map<List<Object>, List<Counter>> byColumn =
                counters.stream().collect(Collectors.groupingBy(counter -> List.of(counter.table(), counter.column())));
        List<TableName> names = counters.stream().map(Counter::table).toList();
        List<String> moves = Stream.concat(
                        PgCatalog.sequences(session, names).stream(), PgCatalog.standing(session, names).stream())
                .flatMap(sequence ->
                        byColumn.getOrDefault(List.of(sequence.table(), sequence.column()), List.of()).stream()
                                .map(counter -> move(sequence, counter.next())))
                .toList();
        PgCatalog.batches(moves).forEach(batch -> session.execute(String.join(" UNION ALL ", batch)));
    }

    private static String move(PgCatalog.Sequence sequence, long next) {
        String name = SQL.literal(sequence.name()) + "::regclass";
        return "SELECT setval(" + name + ", greatest(seqmin, least(seqmax, (" + next + ")::numeric - ("
                + sequence.direction() + ")))::bigint) FROM " + sequence.name() + ", pg_sequence WHERE seqrelid = "
                + name + " AND " + sequence.next() + (sequence.direction() > 0 ? " < " : " > ") + next;
    }

    @Override
    public void close() {
        session.close();
    }
}
