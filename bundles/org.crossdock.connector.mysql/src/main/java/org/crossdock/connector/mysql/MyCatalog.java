package org.crossdock.connector.mysql;

import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlStateStore;
import org.crossdock.spi.Catalog;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.ScratchSpace;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;

/** Lists and describes what a MySQL server holds. */
record MyCatalog(Session session, boolean ofTarget) implements Catalog {
    private static final Set<String> SYSTEM =
            Set.of("mysql", "sys", "information_schema", "performance_schema", SqlStateStore.SCHEMA);
    private static final Pattern NEXT_ID = Pattern.compile("\\n\\) ENGINE=\\w+ AUTO_INCREMENT=(\\d+)");
    private static final int NO_DATABASE = 1049;
    private static final int NO_TABLE = 1146;

    @Override
    public List<String> namespaces() {
        return session.texts("SHOW DATABASES").stream()
                .filter(name -> !SYSTEM.contains(name) && !name.startsWith(ScratchSpace.PREFIX))
                .toList();
    }

    @Override
    public List<TableSummary> tables(String namespace) {
        return session.query(
                row -> new TableSummary(new TableName(namespace, row.getString(1)), row.getLong(2), row.getLong(3)),
                "SELECT table_name, table_rows, data_length FROM information_schema.tables WHERE table_schema = "
                        + SQL.literal(namespace) + " AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED') ORDER BY 1");
    }

    @Override
    public Optional<TableName> servedBy(TableName helper) {
        return OnlineChange.servedBy(helper);
    }

    @Override
    public List<Table> describe(Collection<TableName> names, String forEngine) {
        return names.stream()
                .distinct()
                .flatMap(name -> definition(name)
                        .map(sql -> CreateTable.parse(name, sql, forEngine.equals(MysqlConnector.ENGINE), ofTarget))
                        .stream())
                .map(table -> new HiddenLabels(session, table.name())
                        .reveal(table, !ofTarget && forEngine.equals(MysqlConnector.ENGINE)))
                .toList();
    }

    Optional<String> definition(TableName table) {
        try {
            String sql = session.query(row -> row.getString(2), "SHOW CREATE TABLE " + SQL.quote(table))
                    .get(0);
            if (!sql.startsWith("CREATE TABLE")) {
                throw new Problem(
                                Problem.Code.SCHEMA,
                                table.toString(),
                                "The server has a view of this name.",
                                "Drop it, or route the table to another name.")
                        .exception();
            }
            return Optional.of(sql);
        } catch (CrossdockException failure) {
            if (MyLink.failedWith(failure, NO_DATABASE, NO_TABLE)
                    || !MyDesigner.fits(table.name())
                    || !MyDesigner.fits(table.namespace())) {
                return Optional.empty();
            }
            throw failure.is(Problem.Code.PRIVILEGE)
                    ? new Grants(session).hidden(table, ofTarget).exception(failure)
                    : failure;
        }
    }

    @Override
    public List<String> otherObjects(String namespace) {
        return MyObjects.list(session, namespace).stream()
                .map(entry -> entry.noun() + " " + entry.name())
                .toList();
    }

    @Override
    public List<SchemaObject> objects(Collection<String> namespaces) {
        return new MyObjects(session).read(namespaces);
    }

    /** MariaDB tells only where its cache of values ends. */
    @Override
    public List<Counter> sequenceCounters(Collection<TableName> sequences) {
        return sequences.stream()
                .map(name -> new Counter(
                        name, "", Long.parseLong(session.text("SELECT next_not_cached_value FROM " + SQL.quote(name)))))
                .toList();
    }

    @Override
    public List<Counter> counters(Collection<Table> tables) {
        return tables.stream()
                .flatMap(table -> table.columns().stream()
                        .filter(column -> column.filler() instanceof Filler.Serial)
                        .map(column -> new Counter(table.name(), column.name(), nextId(table.name()))))
                .toList();
    }

    /** From the definition, since information_schema may answer from a cache. */
    long nextId(TableName table) {
        Matcher next = NEXT_ID.matcher(definition(table).orElse(""));
        return next.find()
                ? new BigInteger(next.group(1))
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .longValue()
                : 1;
    }
}
