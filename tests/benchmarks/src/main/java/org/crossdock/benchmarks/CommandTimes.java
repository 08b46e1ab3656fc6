package org.crossdock.benchmarks;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.compare.Namespace;

/** Each command of a whole migration from PostgreSQL to PostgreSQL, timed once for each input. */
record CommandTimes(Rig rig, long rows) implements Report {
    private static final int SHARDS = 64;
    private static final String SHARD_ROWS = """
            DO $$ BEGIN FOR i IN 1..%1$d LOOP
              EXECUTE format('CREATE TABLE s%%1$s (id bigint PRIMARY KEY, a text, b int); CREATE INDEX ON s%%1$s (b);
                              INSERT INTO s%%1$s SELECT n * %1$d + %%1$s, md5(n::text), n FROM generate_series(1, %2$d) n', i);
            END LOOP; END $$""";

    private static final String REPAIR = "verify --repair";
    private static final String RUN = "run --until-caught-up";
    private static final List<String> COMMANDS = List.of(
            "check", RUN, RUN, "status", REPAIR, "verify", "report", "cutover --fence --verified-within 60", "reset");

    /** @param table one of the target's, with a column id */
    private record Input(String name, String table, boolean merges, Filling filling) {}

    private interface Filling {
        void fill(Namespace source) throws SQLException;
    }

    @Override
    public String run(int rounds) throws Exception {
        Namespace source = rig.start(ServerKind.POSTGRES);
        Namespace target = rig.start(ServerKind.POSTGRES);
        new Orders(source, 1).generate();
        Crossdock.between(rig, source, target, "full").runFirst();
        StringJoiner table = new StringJoiner("\n")
                .add(row("Input", COMMANDS.stream()))
                .add(row("---", COMMANDS.stream().map(command -> "---")));
        for (Input input : inputs()) {
            new Orders(source, 0).clear();
            new Orders(target, 0).clear();
            input.filling().fill(source);
            table.add(row(input.name(), times(input, source, target).stream()));
        }
        return table.toString();
    }

    private List<Input> inputs() {
        return List.of(
                new Input("Few orders", "orders", false, source -> new Orders(source, 1000).generate()),
                new Input("All orders", "orders", false, source -> new Orders(source, rows).generate()),
                new Input("Many tables", "t1", false, source -> ShapeRace.MANY_TABLES.generate(source, rows)),
                new Input(
                        SHARDS + " shards",
                        "merged",
                        true,
                        source -> source.server()
                                .execute(
                                        source.database(),
                                        SHARD_ROWS.formatted(SHARDS, rows / 2 / SHARDS),
                                        "VACUUM ANALYZE")));
    }

    private List<String> times(Input input, Namespace source, Namespace target) throws Exception {
        Crossdock crossdock = Crossdock.between(rig, source, target, "all");
        if (input.merges()) {
            Files.writeString(
                    crossdock.task(),
                    Files.readString(crossdock.task()).replace("to: \"public.*\"", "to: public." + input.table()));
        }
        List<String> times = new ArrayList<>();
        for (String command : COMMANDS) {
            if (command.equals(REPAIR)) {
                target.server().execute(target.database(), "DELETE FROM " + input.table() + " WHERE id % 100 = 1");
            }
            Measurement measurement = Measurement.of(
                    crossdock.command(Stream.concat(Stream.of(command.split(" ")), Stream.of(crossdock.task()))
                            .toArray()));
            times.add(String.format(Locale.ROOT, "%.1f s", measurement.seconds()));
        }
        return times;
    }

    private static String row(String first, Stream<String> cells) {
        return cells.collect(joining(" | ", "| " + first + " | ", " |"));
    }
}
