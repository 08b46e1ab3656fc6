package org.crossdock.databases.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.junit.jupiter.api.io.TempDir;

/** A task that maps keys and filters rows, under live writes, killed in its copy and in its stream. */
class RulesCrashTest extends OnServers {

    private static final int ROWS = 1500;
    private static final String FILTER = "region = 'eu' AND n % 3 <> 0";

    @TempDir
    Path folder;

    private final Random random = new Random(7);
    private int writes;

    @BothWays
    void theTargetEndsWithTheFilteredRowsUnderTheirMappedKeys(Direction direction) throws IOException {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY, code char(8) UNIQUE, region varchar(9), n int, secret int, body text)");
        trial.source.execute(
                trial.source.dialect("DO 0", "ALTER TABLE t REPLICA IDENTITY FULL, ALTER body SET STORAGE EXTERNAL"),
                "INSERT INTO t SELECT n, concat('c', n), 'eu', n, n, repeat('x', CASE n % 10 WHEN 0 THEN 3000 ELSE 1 END) FROM "
                        + trial.source.numbers(ROWS));
        trial.set("columns[0].table", "*.t")
                .set("columns[0].column", "k")
                .set("columns[0].partition-id.instance", 1)
                .columnRule("t", "code", "suffix", "!")
                .columnRule("t", "secret", "drop", "true")
                .columnRule("t", "site", "fill", "source")
                .set("columns[3].key", true)
                .set("rows[0].table", "*.t")
                .set("rows[0].where", FILTER)
                .set("copy.chunk-rows", 100);

        killWhen(trial, 600, () -> trial.status().rowsCopied() > 200);
        killWhen(trial, 0, () -> trial.status().changes().total() > 100);
        write(trial);
        trial.catchUp();

        assertThat(trial.target.rows("SELECT * FROM t ORDER BY k"))
                .hasSizeGreaterThan(ROWS / 3)
                .isEqualTo(trial.source.rows(
                        "SELECT k + " + (1L << 59) + ", concat(rtrim(code), '!'), region, n, body, 'main' FROM t WHERE "
                                + FILTER + " ORDER BY k"));
        trial.verifyEqual();
    }

    private void killWhen(Trial trial, long rowsPerSecond, BooleanSupplier condition) throws IOException {
        try (Victim victim = new Victim(trial, folder, rowsPerSecond)) {
            victim.outlive(Duration.ofMillis(40), () -> {
                write(trial);
                return condition.getAsBoolean();
            });
        }
    }

    /** Moves rows into the filter and out of it, changes keys, and hands unique values from row to row. */
    private void write(Trial trial) {
        int key = random.nextInt(ROWS);
        int fresh = ROWS + ++writes;
        String statements = switch (random.nextInt(4)) {
            case 0 -> "UPDATE t SET n = n + 1 WHERE k BETWEEN %1$s AND %1$s + 10";
            case 1 -> "UPDATE t SET region = CASE region WHEN 'eu' THEN 'us' ELSE 'eu' END WHERE k IN (%1$s, %1$s + 1)";
            case 2 -> "UPDATE t SET k = %2$s WHERE k = %1$s";
            default ->
                "UPDATE t SET code = 'd%2$s' WHERE code = 'c%1$s'; UPDATE t SET code = 'c%1$s' WHERE k = %1$s + 1";
        };
        trial.source.execute(statements.formatted(key, fresh));
    }
}
