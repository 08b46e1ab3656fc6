package org.crossdock.connector.redis;

import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.spi.Browser;
import org.crossdock.spi.ServerReport;
import org.crossdock.spi.Trust;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.jspecify.annotations.Nullable;

/** Shows a database's keys by type, with their sizes. */
final class RedisBrowser extends LinkedServer implements Browser {
    /** Sorting needs them all at hand, so a large database shows the first that a scan finds. */
    private static final int MOST_KEYS = 20_000;

    private static final int SHOWN_BYTES = 201;
    private static final Map<String, List<String>> SIZES = Map.of(
            "list", List.of("LLEN", "item"),
            "set", List.of("SCARD", "member"),
            "zset", List.of("ZCARD", "member"),
            "hash", List.of("HLEN", "field"),
            "stream", List.of("XLEN", "message"));

    private record Entry(byte[] key, String type, long expiry) {}

    RedisBrowser(Link link) {
        super(link, new Keyspace(link, false));
    }

    @Override
    public String engine() {
        return RedisConnector.ENGINE;
    }

    @Override
    public ServerReport report() {
        List<String> user = link.control
                .ask("ACL", "GETUSER", link.control.ask("ACL", "WHOAMI").text())
                .texts();
        return new ServerReport(
                "Redis " + link.info("server").get("redis_version"),
                link.isPrimary() ? "primary" : "read-only replica",
                Trust.encryption(link.control.socket),
                Stream.of("commands", "keys")
                        .filter(user::contains)
                        .map(rule -> user.get(user.indexOf(rule) + 1))
                        .toList(),
                Stream.concat(RedisLog.checkPrimary(link).stream(), RedisSource.checkReplication(link).stream())
                        .toList());
    }

    @Override
    public String definition(TableName table) {
        return "Database " + table.namespace() + " has no schema.";
    }

    /** A large database's numbers are scaled up from its first keys, which may have none of a rare type. */
    @Override
    public List<Kind> kinds(Table table) {
        List<Entry> sample = entries(table);
        long all = keyspace.tables(table.name().namespace()).get(0).rows();
        boolean whole = all <= MOST_KEYS || sample.isEmpty();
        Map<String, Long> counts =
                sample.stream().collect(Collectors.groupingBy(Entry::type, TreeMap::new, Collectors.counting()));
        Stream.concat(SIZES.keySet().stream(), Stream.of("string"))
                .filter(any -> !whole)
                .forEach(type -> counts.putIfAbsent(type, 0L));
        return counts.entrySet().stream()
                .map(type -> new Kind(
                        type.getValue() == 0
                                ? type.getKey()
                                : String.format(
                                        Locale.ROOT,
                                        whole ? "%s (%,d)" : "%s (about %,d)",
                                        type.getKey(),
                                        whole ? type.getValue() : type.getValue() * all / sample.size()),
                        table.withOptions(type.getKey())))
                .toList();
    }

    /** The options of a narrowed table are its type. */
    private List<Entry> entries(Table table) {
        int database = Keyspace.database(table.name());
        List<byte[]> keys = keyspace.someKeys(database, MOST_KEYS, table.options());
        List<Reply> replies = link.control.pipeline(Stream.<List<?>>concat(
                        Stream.of(List.of("SELECT", database)),
                        keys.stream().flatMap(key -> Stream.of(List.of("TYPE", key), List.of("PEXPIRETIME", key))))
                .toList());
        return IntStream.range(0, keys.size())
                .mapToObj(i -> new Entry(
                        keys.get(i),
                        replies.get(2 * i + 1).text(),
                        replies.get(2 * i + 2).number()))
                .filter(entry -> !entry.type().equals("none"))
                .toList();
    }

    @Override
    public List<List<@Nullable String>> page(Table table, Optional<Order> order, long offset, int limit) {
        int database = Keyspace.database(table.name());
        Comparator<Entry> byKey = Comparator.comparing(Entry::key, Arrays::compareUnsigned);
        Comparator<Entry> ascending = switch (order.map(Order::column).orElse("type")) {
            case "key" -> byKey;
            case "expires" -> Comparator.comparingLong(Entry::expiry).thenComparing(byKey);
            default -> Comparator.comparing(Entry::type).thenComparing(byKey);
        };
        List<Entry> shown = entries(table).stream()
                .sorted(order.filter(Order::descending).isPresent() ? ascending.reversed() : ascending)
                .skip(offset)
                .limit(limit)
                .toList();
        List<Reply> values = link.control.pipeline(Stream.concat(
                        Stream.of(List.of("SELECT", database)), shown.stream().map(RedisBrowser::glance))
                .toList());
        return IntStream.range(0, shown.size())
                .mapToObj(i -> row(shown.get(i), values.get(i + 1)))
                .toList();
    }

    private static List<?> glance(Entry entry) {
        List<String> size = SIZES.get(entry.type());
        if (entry.type().equals("string")) {
            return List.of("GETRANGE", entry.key(), 0, SHOWN_BYTES);
        }
        return size == null ? List.of("MEMORY", "USAGE", entry.key()) : List.of(size.get(0), entry.key());
    }

    private static List<@Nullable String> row(Entry entry, Reply value) {
        String unit = SIZES.getOrDefault(entry.type(), List.of("", "byte")).get(1);
        return Arrays.<@Nullable String>asList(
                KeyRow.shown(entry.key()),
                entry.type(),
                entry.expiry() < 0
                        ? "never"
                        : Instant.ofEpochMilli(entry.expiry()).toString(),
                value.kind() == Reply.Kind.NUMBER
                        ? String.format(Locale.ROOT, "%,d %s%s", value.number(), unit, value.number() == 1 ? "" : "s")
                        : KeyRow.shown(value.bytes()));
    }

    @Override
    public void close() {
        link.close();
    }
}
