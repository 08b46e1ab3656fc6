package org.crossdock.databases.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.progress.CutoverProgress;
import org.crossdock.servers.load.RandomWrites;
import org.crossdock.spi.Browser;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisVerifyTest extends OnServers {
    private static final Cutover.Options FENCED =
            new Cutover.Options(true, false, Duration.ofSeconds(30), Duration.ofSeconds(30), Optional.empty());

    @ParameterizedTest
    @ValueSource(strings = {"7.4", "8"})
    void everyTypeIsComparedWhateverItsEncodingAndRepaired(String version) {
        RedisTrial trial = closing(new RedisTrial(version, version));
        trial.target.run(
                0,
                "CONFIG SET hash-max-listpack-entries 0 set-max-intset-entries 0 set-max-listpack-entries 0 zset-max-listpack-entries 0 list-max-listpack-size 3");
        for (int database : List.of(0, 1)) {
            EveryType.fill(trial.source, database);
            if (version.equals("8")) {
                EveryType.fillNewest(trial.source, database);
            }
        }
        trial.catchUp();
        trial.verifyEqual();
        long keys = (Long) trial.target.run(1, "DBSIZE");
        trial.target.run(1, "FLUSHDB");
        List<String> damage = List.of(
                "APPEND text !",
                "PERSIST expiring",
                "LMOVE list list LEFT RIGHT",
                "SREM set:large member7",
                "ZINCRBY zset:small 1e-9 f",
                "HSET hash:large field9 x",
                "HPERSIST fields:large FIELDS 1 field6",
                "XACK stream readers 2-0",
                "SET number -12345 PXAT " + EveryType.FAR);
        trial.target.run(0, damage.toArray(String[]::new));
        trial.target.run(0, "SET extra 1");
        Verification found = trial.verify();
        assertThat(List.of(
                        found.counts().missing(),
                        found.counts().extra(),
                        found.counts().different()))
                .containsExactly(keys, 1L, (long) damage.size());
        assertThat(found.tables().get(0).samples())
                .extracting(Verification.RowDifference::key)
                .contains("key (key=text)");
        Verification repaired = trial.verify(Verifier.Remedy.REPAIR);
        assertThat(repaired.tables())
                .filteredOn(table -> table.verdict() != Verification.Verdict.EQUAL)
                .isEmpty();
        assertThat(repaired.counts().repaired()).isEqualTo(found.counts().differences());
        assertThat(trial.differences()).isEmpty();
    }

    @Test
    void aStoppedTasksUnappliedKeysAreNoDifference(@TempDir Path folder) {
        RedisTrial trial = closing(new RedisTrial());
        trial.source.run(0, "MSET a 1 b 2");
        trial.catchUp();
        trial.source.run(0, "INCR a", "MOVE b 1");
        Verification result = trial.verify();
        assertThat(result.verdict()).isEqualTo(Verification.Verdict.UNCHECKED);
        assertThat(result.counts().pending()).isEqualTo(3);
        assertThatThrownBy(() -> trial.verify(new Verifier.Remedy.Script(folder.resolve("repair.sql"))))
                .hasMessageContaining("Crossdock cannot");
    }

    @ParameterizedTest
    @ValueSource(strings = {"7.4", "8"})
    void underWritesItIsRepairedAndCutOver(String version) {
        RedisTrial trial = closing(new RedisTrial(version, version));
        EveryType.fill(trial.source, 0);
        Running running = trial.stream();
        try (RandomWrites writes = new RandomWrites(trial.source, 3)) {
            running.until("changes", progress -> progress.changes().total() > 2000);
            trial.verifyEqual();
            trial.target.run(0, "DEL text");
            Verification repaired = trial.verify(Verifier.Remedy.REPAIR);
            assertThat(repaired.verdict()).as("%s", repaired).isEqualTo(Verification.Verdict.EQUAL);
            assertThat(repaired.counts().repaired()).isEqualTo(1);
            CutoverProgress end = Trial.ENGINE
                    .cutover(trial.task(), Credentials.STANDARD, FENCED)
                    .execute();
            assertThat(end.allProblems()).isEmpty();
            assertThat(end.state()).isEqualTo(CutoverProgress.State.DONE);
            assertThatThrownBy(() -> trial.source.run(0, "INCR n1")).hasMessageContaining("NOREPLICAS");
            // The writer may be waiting to publish.
            trial.source.run(0, "CLIENT UNPAUSE");
        }
        assertThat(running.outcome()).isEqualTo(new Outcome.Finished());
        for (int database = 0; database < RedisTrial.DATABASES; database++) {
            // They expire within the time that a comparison takes.
            trial.target.run(database, "DEL session0 session1 session2 session3");
            trial.requireEqual(database, database, key -> !key.startsWith("session"));
        }
        assertThat(Trial.ENGINE.report(trial.task(), Credentials.STANDARD)).contains("0.keys", "NOREPLICAS");
    }

    @Test
    void aCutoverThatFailsLiftsItsFence() {
        RedisTrial trial = closing(new RedisTrial());
        trial.source.run(0, "SET a 1", "CONFIG SET min-replicas-max-lag 7");
        trial.catchUp();
        Cutover.Options reverse =
                new Cutover.Options(true, true, FENCED.timeLimit(), FENCED.maxLag(), Optional.empty());
        assertThat(Trial.ENGINE
                        .cutover(trial.task(), Credentials.STANDARD, reverse)
                        .execute()
                        .allProblems()
                        .toString())
                .contains("no reverse stream");
        trial.source.run(0, "ACL SETUSER mover on >plain ~* +@all -client|pause");
        trial.set("sources[0].url", trial.source.url().replace("//", "//mover@"))
                .set("sources[0].password", "plain");
        assertThat(Trial.ENGINE
                        .cutover(trial.task(), Credentials.STANDARD, FENCED)
                        .execute()
                        .state())
                .isEqualTo(CutoverProgress.State.UNDONE);
        assertThat(trial.source.run(0, "INCR a", "CONFIG GET min-replicas-max-lag"))
                .isEqualTo(List.of("min-replicas-max-lag", "7"));
        trial.sync();
    }

    @Test
    void theBrowserFindsARareTypeAmongManyKeys() {
        RedisTrial trial = closing(new RedisTrial());
        trial.source.run(0, "DEBUG POPULATE 100000", "ZADD top 1 a");
        Browser browser = closing(Trial.ENGINE.browse(
                Credentials.STANDARD.endpoint(trial.task().sources().get(0).server())));
        List<Browser.Kind> kinds = browser.kinds(browser.catalog()
                .describe(List.of(new TableName("0", "keys")), browser.engine())
                .get(0));

        assertThat(kinds)
                .extracting(Browser.Kind::label)
                .anyMatch(label -> label.matches("string \\(about (99|100),...\\)"))
                .contains("hash");
        assertThat(browser.page(kinds.get(kinds.size() - 1).table(), Optional.empty(), 0, 9))
                .containsExactly(List.of("top", "zset", "never", "1 member"));
    }
}
