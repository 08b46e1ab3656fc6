package org.crossdock.databases.values;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Verifier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every type through the copy and through the stream: as a value, as a key, and in a table with no key. */
class TypesTest extends OnServers {
    @ParameterizedTest
    @EnumSource
    void everyValueArrivesExactly(Direction direction) {
        List<Sample> samples = direction.source.isPostgres() ? PostgresSamples.ALL : MySqlSamples.of(direction.source);
        try (Trial trial = new Trial(direction).set("copy.chunk-rows", 2).set("stream.check", true)) {
            Database source = trial.source;
            source.execute(source.dialect("SET sql_mode = 'ALLOW_INVALID_DATES'", PostgresSamples.OWN_TYPES));
            List<String> changes = new ArrayList<>();
            for (int i = 0; i < samples.size(); i++) {
                String table = "t%s_%.20s"
                        .formatted(
                                i,
                                samples.get(i).type().toLowerCase(Locale.ROOT).replaceAll("\\W+", "_"));
                changes.addAll(
                        create(source, table, samples.get(i), samples.get(i).valuesFor(direction)));
            }
            trial.sync();
            assertThat(trial.verifyEqual().tables()).hasSize(2 * samples.size());
            source.execute(changes.toArray(String[]::new));
            trial.sync();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_TO_POSTGRES", "POSTGRES_TO_MYSQL", "MYSQL_TO_MYSQL"})
    void aRepairScriptInsertsAndDeletesEveryValue(Direction direction, @TempDir Path folder) throws IOException {
        List<Sample> samples = direction.source.isPostgres() ? PostgresSamples.ALL : MySqlSamples.of(direction.source);
        Trial trial = trial(direction).set("mode", "full");
        trial.source.execute(trial.source.dialect("SET sql_mode = 'ALLOW_INVALID_DATES'", PostgresSamples.OWN_TYPES));
        IntStream.range(0, samples.size())
                .forEach(i -> create(
                        trial.source, "t" + i, samples.get(i), samples.get(i).valuesFor(direction)));
        trial.catchUp();
        trial.target.execute(trial.target.dialect("SET sql_mode = 'ALLOW_INVALID_DATES'", "SELECT"));
        trial.target.tables().forEach(table -> trial.target.execute("UPDATE " + table + " SET n = n + 100"));
        Path script = folder.resolve("repair.sql");
        assertThat(trial.verify(Verifier.Scope.ALL, new Verifier.Remedy.Script(script))
                        .tables())
                .allMatch(table -> table.counts().differences() > 0);
        trial.target.execute(Files.readString(script).split(";\n"));
        trial.verifyEqual();
    }

    /** Returns the changes to stream, which must find each copied row by its value. */
    private static List<String> create(Database source, String name, Sample sample, List<String> values) {
        String rows = IntStream.range(0, values.size())
                .mapToObj(i -> "(" + i + ", " + values.get(i) + ")")
                .collect(joining(", "));
        String bag = name + "_bag";
        // A batch of a few rows would not go through the bulk loader.
        String padding = ", (-2, NULL)".repeat(25);
        source.execute(
                "CREATE TABLE " + bag + " (n int, v " + sample.type() + " NULL)",
                source.dialect("DO 0", "ALTER TABLE " + bag + " REPLICA IDENTITY FULL"),
                "INSERT INTO " + bag + " VALUES " + rows + ", (-1, NULL)" + padding);
        List<String> changes = new ArrayList<>(List.of(
                "UPDATE " + bag + " SET n = n + 100 WHERE n > -2", "INSERT INTO " + bag + " VALUES " + rows + padding));
        if (sample.keyable()) {
            source.execute(
                    "CREATE TABLE " + name + " (n int, v " + sample.type() + " PRIMARY KEY)",
                    "INSERT INTO " + name + " VALUES " + rows);
            changes.addAll(List.of("UPDATE " + name + " SET n = n + 100", "DELETE FROM " + name + " WHERE n % 2 = 1"));
        } else {
            source.execute(
                    "CREATE TABLE " + name + " (n int PRIMARY KEY, v " + sample.type() + ")",
                    "INSERT INTO " + name + " (n) SELECT n FROM " + bag + " WHERE n > -2");
            IntStream.range(0, values.size())
                    .forEach(i -> changes.add("UPDATE " + name + " SET v = " + values.get(i) + " WHERE n = " + i));
        }
        return changes;
    }
}
