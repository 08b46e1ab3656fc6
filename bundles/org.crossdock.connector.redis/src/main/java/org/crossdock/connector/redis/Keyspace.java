package org.crossdock.connector.redis;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.crossdock.spi.PlainCatalog;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.schema.ValueType;

/** A server's databases, each as a namespace with one table. */
final class Keyspace implements PlainCatalog {
    /** How the keys begin that hold the state of tasks. They are never moved or compared. */
    static final String META = "crossdock_meta";

    private static final String TABLE = "keys";
    private static final int MOST_DATABASES = 1024;
    private static final int PAGE = 1000;
    private static final int MOST_PAGES = 1000;
    private static final Pattern KEYS = Pattern.compile("keys=(\\d+)");

    private final Link link;
    private final boolean showsEmpty;
    private int databases;

    /** @param showsEmpty whether those that hold no key are listed, as one may get its first while a task streams */
    Keyspace(Link link, boolean showsEmpty) {
        this.link = link;
        this.showsEmpty = showsEmpty;
    }

    static int database(TableName table) {
        return Integer.parseInt(table.namespace());
    }

    /** By trial, since hosted servers do not tell their settings. */
    synchronized int databases() {
        while (databases < MOST_DATABASES && !isPastTheLast(databases)) {
            databases++;
        }
        return databases;
    }

    private boolean isPastTheLast(int database) {
        Reply reply = link.control.ask("SELECT", database);
        return reply.text().contains("out of range") || link.checked(reply).isError();
    }

    boolean has(TableName table) {
        return table.name().equals(TABLE)
                && table.namespace().matches("0|[1-9]\\d{0,3}")
                && database(table) < databases();
    }

    @Override
    public List<String> namespaces() {
        Map<String, String> filled = link.info("keyspace");
        if (filled.keySet().stream()
                .anyMatch(
                        name -> name.matches("db\\d{1,9}") && Integer.parseInt(name.substring(2)) >= MOST_DATABASES)) {
            throw link.problem(
                            Problem.Code.SERVER_SETTING,
                            "It has keys in a database past " + (MOST_DATABASES - 1)
                                    + ", the last that Crossdock reads.",
                            "Bring them into an empty one with SWAPDB.")
                    .exception();
        }
        return IntStream.range(0, databases())
                .filter(number -> showsEmpty || number == 0 || filled.containsKey("db" + number))
                .mapToObj(Integer::toString)
                .toList();
    }

    @Override
    public List<TableSummary> tables(String namespace) {
        Map<String, String> info =
                link.control.call("INFO", "keyspace", "memory").fields();
        long all = info.values().stream().mapToLong(Keyspace::keys).sum();
        long own = keys(info.getOrDefault("db" + namespace, ""));
        double share = own == 0 ? 0 : (double) own / all;
        return List.of(new TableSummary(
                new TableName(namespace, TABLE), own, (long) (share * Link.number(info, "used_memory_dataset"))));
    }

    private static long keys(String line) {
        Matcher count = KEYS.matcher(line);
        return count.lookingAt() ? Long.parseLong(count.group(1)) : 0;
    }

    /**
     * The first keys that a scan finds, as many as were asked for if there are.
     *
     * @param type empty for any. A type is looked for among about a million keys
     */
    List<byte[]> someKeys(int database, int most, String type) {
        Set<ByteBuffer> keys = new LinkedHashSet<>();
        String cursor = "0";
        int pages = 0;
        do {
            Reply page = type.isEmpty()
                    ? link.control.callIn(database, "SCAN", cursor, "COUNT", PAGE)
                    : link.control.callIn(database, "SCAN", cursor, "COUNT", PAGE, "TYPE", type);
            page.item(1).items().stream()
                    .filter(key -> !KeyPatterns.isMeta(key.bytes()))
                    .forEach(key -> keys.add(ByteBuffer.wrap(key.bytes())));
            cursor = page.item(0).text();
        } while (keys.size() < most && !cursor.equals("0") && (type.isEmpty() || ++pages < MOST_PAGES));
        return keys.stream().limit(most).map(ByteBuffer::array).toList();
    }

    @Override
    public List<Table> describe(Collection<TableName> names, String forEngine) {
        if (!forEngine.equals(RedisConnector.ENGINE)) {
            throw link.problem(
                            Problem.Code.BAD_TASK,
                            "Crossdock does not migrate between Redis and " + forEngine + ".",
                            "Name Redis servers as both source and target.")
                    .exception();
        }
        return names.stream().filter(this::has).map(Keyspace::table).toList();
    }

    /** Its texts are any bytes. {@link KeyRow} lays its rows out. */
    private static Table table(TableName name) {
        ValueType text = ValueType.of(ValueType.Kind.TEXT);
        return new Table(
                name,
                RedisConnector.ENGINE,
                List.of(
                        new Column("key", text, "string", false, Filler.NONE, "", ""),
                        new Column("type", text, "string", false, Filler.NONE, "", ""),
                        new Column(
                                "expires",
                                ValueType.of(ValueType.Kind.INTEGER, Long.BYTES, 0),
                                "time",
                                true,
                                Filler.NONE,
                                "",
                                ""),
                        new Column("value", text, "by type", false, Filler.NONE, "", "")),
                List.of(new Index("key", Index.Kind.PRIMARY, List.of(new Index.Part("key", false)), true, "")),
                List.of(),
                List.of(),
                Inheritance.NONE,
                "",
                "",
                List.of());
    }
}
