package org.crossdock.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.SetupException;
import org.crossdock.servers.compare.Namespace;

/** The same work streamed from each engine into each.  */
final class FourWays {
    private final List<Namespace> sources;
    private final List<Way> ways = new ArrayList<>();
    private int round;

    private record Way(String name, Namespace source, Namespace target, Crossdock crossdock) {}

    private FourWays(Rig rig, Function<Namespace, List<String>> tables) throws Exception {
        sources = List.of(rig.startSource(ServerKind.MYSQL), rig.startSource(ServerKind.POSTGRES));
        for (Namespace source : sources) {
            execute(source, tables.apply(source).toArray(String[]::new));
        }
        for (ServerKind kind : List.of(ServerKind.MYSQL, ServerKind.POSTGRES)) {
            Namespace server = rig.start(kind);
            for (Namespace source : sources) {
                Way way = way(rig, source, server);
                way.crossdock().runFirst();
                ways.add(way);
            }
        }
    }

    private static Way way(Rig rig, Namespace source, Namespace server) throws SQLException, IOException {
        String database = "from_" + engine(source).toLowerCase(Locale.ROOT);
        server.server().createDatabase(database);
        Namespace target = Namespace.of(server.server(), database);
        return new Way(
                engine(source) + " to " + engine(target),
                source,
                target,
                Crossdock.between(rig, source, target, "all"));
    }

    static String engine(Namespace database) {
        return database.isPostgres() ? "PostgreSQL" : "MySQL";
    }

    static Race backlog(Rig rig, Traffic traffic, long scale) throws Exception {
        long size = traffic.transactions(scale);
        var all = new FourWays(rig, source -> traffic.tables(source, size));
        return new Race(
                String.format(
                        Locale.ROOT,
                        "Backlog of %,d transactions, about %,d row changes",
                        size,
                        size * traffic.changes()),
                () -> {
                    for (Namespace source : all.sources) {
                        traffic.commit(source, size, all.round);
                    }
                    all.round++;
                },
                all.contenders(way -> StreamRace.checked(way.name(), way.source(), way.target(), way.crossdock()::run)
                        .attempt()));
    }

    /** Too many rows to compare one by one in memory, so their count and sums stand for them. */
    static Race hugeTransaction(Rig rig, long rows) throws Exception {
        var all = new FourWays(rig, source -> List.of("CREATE TABLE t (id bigint PRIMARY KEY, k int, c varchar(60))"));
        String digest = "SELECT concat(count(*), ' ', sum(id), ' ', sum(k), ' ', sum(length(c))) FROM t";
        return new Race(
                String.format(Locale.ROOT, "One transaction of %,d rows, in a 256 MB heap", rows),
                () -> {
                    for (Namespace source : all.sources) {
                        execute(
                                source,
                                "INSERT INTO t SELECT n + " + all.round * rows + ", n % 1000, concat('row ', n) FROM "
                                        + Traffic.numbers(source, rows));
                    }
                    all.round++;
                },
                all.contenders(way -> () -> {
                    Measurement measurement = way.crossdock().runWith("-Xmx256m");
                    if (!query(way.source(), digest).equals(query(way.target(), digest))) {
                        throw new SetupException(way.name() + " left other rows than the source's.");
                    }
                    return measurement;
                }));
    }

    static Race latency(Rig rig, long scale) throws Exception {
        var all = new FourWays(rig, source -> Latency.tables(source, scale));
        // PostgreSQL sends a commit only once it is flushed, which it would otherwise do every 200 ms.
        execute(all.sources.get(1), "ALTER DATABASE " + Rig.DATABASE + " SET synchronous_commit = on");
        return new Race(
                "From commit to visible at " + Latency.CHANGES_PER_SECOND + " changes a second: the 99th percentile",
                () -> {},
                all.contenders(way -> StreamRace.checked(
                                way.name(),
                                way.source(),
                                way.target(),
                                () -> new Latency(way.source(), way.target(), scale).measure(way.crossdock()))
                        .attempt()));
    }

    private List<Contender> contenders(Function<Way, Callable<Measurement>> attempt) {
        return ways.stream()
                .map(way -> new Contender(way.name(), attempt.apply(way)))
                .toList();
    }

    private static void execute(Namespace database, String... statements) throws SQLException {
        database.server().execute(database.database(), statements);
    }

    private static List<String> query(Namespace database, String sql) throws SQLException {
        return database.server().query(database.database(), sql);
    }
}
