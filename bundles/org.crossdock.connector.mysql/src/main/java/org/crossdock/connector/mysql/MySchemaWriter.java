package org.crossdock.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.target.SchemaWriter;

/** Creates tables with their keys, and adds the other indexes after the load. */
final class MySchemaWriter implements SchemaWriter {
    private static final int NO_SUCH_INDEX = 1091;
    private static final int NEEDED_BY_FOREIGN_KEY = 1553;

    private final Session session;
    private final MyCatalog catalog;
    private final MyDdl ddl;

    MySchemaWriter(MyLink link) {
        session = link.open();
        catalog = new MyCatalog(session, true);
        ddl = MyDdl.of(link);
        // Without checks a foreign key is added in place; with them the table would be copied.
        session.execute("SET foreign_key_checks = 0, explicit_defaults_for_timestamp = 1"
                + (link.isMySql(8, 0, 30) ? ", sql_generate_invisible_primary_key = 0" : ""));
    }

    @Override
    public void create(List<Table> tables) {
        List<String> existing = catalog.namespaces();
        tables.stream()
                .map(table -> table.name().namespace())
                .distinct()
                .filter(database -> !existing.contains(database))
                .forEach(database -> session.execute(
                        "CREATE DATABASE IF NOT EXISTS " + SQL.quote(database) + " CHARACTER SET utf8mb4"));
        tables.forEach(table -> session.execute(ddl.create(table)));
    }

    @Override
    public List<List<Index>> indexGroups(Table table) {
        List<Index> late = MyDdl.lateIndexes(table);
        return late.isEmpty() ? List.of() : List.of(late);
    }

    @Override
    public void buildIndexes(Table table, List<Index> group) {
        alter(
                table,
                found -> MyDdl.addIndexes(
                        table,
                        group.stream()
                                .filter(index -> found.indexes().stream()
                                        .noneMatch(built -> built.name().equals(index.name())))
                                .toList()));
    }

    @Override
    public void dropIndexes(Table table, List<Index> indexes) {
        // With checks off, MariaDB would let go of an index that a foreign key needs.
        session.execute("SET foreign_key_checks = 1");
        for (Index index : MyDdl.lateIndexes(table.withIndexes(indexes))) {
            try {
                session.execute("ALTER TABLE " + SQL.quote(table.name()) + " DROP INDEX " + SQL.quote(index.name()));
            } catch (CrossdockException failure) {
                if (!MyLink.failedWith(failure, NO_SUCH_INDEX, NEEDED_BY_FOREIGN_KEY)) {
                    throw failure;
                }
            }
        }
        session.execute("SET foreign_key_checks = 0");
    }

    @Override
    public void finish(List<Table> tables) {
        tables.stream()
                .filter(table -> !table.foreignKeys().isEmpty())
                .forEach(table -> alter(
                        table,
                        found -> MyDdl.addForeignKeys(
                                table,
                                table.foreignKeys().stream()
                                        .filter(key -> found.foreignKeys().stream()
                                                .noneMatch(added -> added.name().equals(key.name())))
                                        .toList())));
    }

    /** A killed runner's server session may still be altering the table, and holds this lock until it has finished. */
    private void alter(Table table, Function<Table, List<String>> missing) {
        String lock = SQL.literal(
                "crossdock_" + UUID.nameUUIDFromBytes(SQL.quote(table.name()).getBytes(UTF_8)));
        session.execute("DO GET_LOCK(" + lock + ", 31536000)");
        catalog.describe(List.of(table.name()), MysqlConnector.ENGINE)
                .forEach(found -> missing.apply(found).forEach(session::execute));
        session.execute("DO RELEASE_LOCK(" + lock + ")");
    }

    @Override
    public void advance(List<Counter> counters) {
        for (Counter counter : counters) {
            boolean counts = catalog.describe(List.of(counter.table()), MysqlConnector.ENGINE).stream()
                    .flatMap(table -> table.columns().stream())
                    .anyMatch(column ->
                            column.name().equals(counter.column()) && column.filler() instanceof Filler.Serial);
            if (counts && catalog.nextId(counter.table()) < counter.next()) {
                session.execute("ALTER TABLE " + SQL.quote(counter.table()) + " AUTO_INCREMENT = " + counter.next());
            }
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
