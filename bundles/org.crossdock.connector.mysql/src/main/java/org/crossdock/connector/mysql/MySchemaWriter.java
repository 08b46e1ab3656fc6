package org.crossdock.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.Sessions;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.SchemaWriter;

/** Creates tables with their keys, and adds the other indexes after the load. */
final class MySchemaWriter implements SchemaWriter {
    private static final int LARGE_TABLE_ROWS = 200_000;
    private static final int SORT_BYTES = 64 << 20;

    private static final int NO_SUCH_INDEX = 1091;
    private static final int NEEDED_BY_FOREIGN_KEY = 1553;

    private static final int NO_SUCH_DEFINER = 1449;
    private static final int EVENT_IN_THE_PAST = 1588;

    /** A database, a view or a sequence, a routine, a trigger or an event exists. */
    private static final Set<Integer> DUPLICATE = Set.of(1007, 1050, 1304, 1359, 1537);

    private final MyLink link;
    private final Session session;
    private final MyCatalog catalog;
    private final MyDdl ddl;

    MySchemaWriter(MyLink link) {
        this.link = link;
        session = link.openForDdl();
        catalog = new MyCatalog(session, true);
        ddl = MyDdl.of(link);
    }

    @Override
    public void create(List<Table> tables) {
        createDatabases(tables.stream().map(Table::name));
        tables.forEach(this::create);
    }

    private void create(Table table) {
        try {
            session.execute(ddl.create(table));
        } catch (CrossdockException failure) {
            SQLException error = Session.origin(failure)
                    .filter(origin -> failure.is(Problem.Code.SERVER))
                    .orElseThrow(() -> failure);
            throw new Problem(
                            Problem.Code.SCHEMA,
                            table.name().toString(),
                            "The target refuses to create it: " + Sessions.sentence(error),
                            "Create it there in a form that the target takes, and run the task again.")
                    .exception(error);
        }
    }

    private void createDatabases(Stream<TableName> contents) {
        List<String> existing = catalog.namespaces();
        contents.map(TableName::namespace)
                .distinct()
                .filter(database -> !existing.contains(database))
                .forEach(database -> session.execute(MyDdl.createDatabase(database)));
    }

    @Override
    public Map<SchemaObject.Id, String> define(List<SchemaObject> objects, Consumer<String> notes) {
        Map<SchemaObject.Id, String> refusals = new HashMap<>();
        // Each object brings settings of its own, which must not stay with the session that makes tables.
        try (Session maker = link.open()) {
            for (SchemaObject object : objects) {
                try {
                    make(object, maker, notes);
                } catch (CrossdockException failure) {
                    SQLException error = Session.refusal(failure);
                    // The name of a trigger may be taken by one of another table.
                    if (!DUPLICATE.contains(error.getErrorCode())
                            || object.owner().isPresent() && !hasTrigger(object.id())) {
                        refusals.put(object.id(), Sessions.sentence(error));
                    }
                }
            }
        }
        return refusals;
    }

    private void make(SchemaObject object, Session maker, Consumer<String> notes) {
        String database = SQL.quote(object.id().name().namespace());
        if (object.kind() == SchemaObject.Kind.NAMESPACE) {
            maker.execute("CREATE DATABASE " + database + object.statements().get(0));
            return;
        }
        createDatabases(Stream.of(object.id().name()));
        maker.execute("SET character_set_client = utf8mb4");
        maker.execute("USE " + database);
        object.statements().forEach(maker::execute);
        maker.query(row -> Map.entry(row.getInt(2), row.getString(3)), "SHOW WARNINGS").stream()
                .filter(warning -> warning.getKey() == NO_SUCH_DEFINER || warning.getKey() == EVENT_IN_THE_PAST)
                .forEach(warning -> notes.accept("The target warns of " + object.label() + ": " + warning.getValue()));
    }

    private boolean hasTrigger(SchemaObject.Id id) {
        return MyObjects.list(session, id.name().namespace())
                .contains(new MyObjects.Entry(
                        "trigger",
                        new TableName(id.name().namespace(), id.detail()),
                        id.name().name()));
    }

    @Override
    public List<List<Index>> indexGroups(Table table) {
        List<Index> late = MyDdl.lateIndexes(table);
        return late.isEmpty() ? List.of() : List.of(late);
    }

    @Override
    public void buildIndexes(Table table, List<Index> group) {
        if (link.isMySql(8, 0, 27)) {
            // The default of 1 MB makes a large table's sort merge many runs, but a large buffer costs a small table
            // more than it saves.
            boolean large = !session.texts(
                            "SELECT 1 FROM " + SQL.quote(table.name()) + " LIMIT 1 OFFSET " + LARGE_TABLE_ROWS)
                    .isEmpty();
            session.execute("SET innodb_ddl_buffer_size = CAST(GREATEST(@@global.innodb_ddl_buffer_size, "
                    + (large ? SORT_BYTES : 0) + ") AS UNSIGNED)");
        }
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
            if (counter.column().isEmpty()) {
                advanceSequence(counter);
                continue;
            }
            boolean counts = catalog.describe(List.of(counter.table()), MysqlConnector.ENGINE).stream()
                    .flatMap(table -> table.columns().stream())
                    .anyMatch(column ->
                            column.name().equals(counter.column()) && column.filler() instanceof Filler.Serial);
            if (counts && catalog.nextId(counter.table()) < counter.next()) {
                session.execute("ALTER TABLE " + SQL.quote(counter.table()) + " AUTO_INCREMENT = " + counter.next());
            }
        }
    }

    /** The server itself never moves a sequence back. */
    private void advanceSequence(Counter counter) {
        if (MyObjects.list(session, counter.table().namespace())
                .contains(new MyObjects.Entry("sequence", counter.table(), ""))) {
            session.execute("DO SETVAL(" + SQL.quote(counter.table()) + ", " + counter.next() + ", 0)");
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
