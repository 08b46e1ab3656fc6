package org.crossdock.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.crossdock.servers.ServerKind;
import org.crossdock.servers.compare.Namespace;
import org.junit.jupiter.api.Test;

/** Keeps the benchmarks working. It asserts nothing about speed. */
class BenchIT {
    @Test
    void aSmallCopyIsRacedAgainstTheFloor() throws Exception {
        assertThat(Bench.run(Bench.Benchmark.POSTGRES_MYSQL, 2000, 1))
                .contains("Copy of 2,000 rows")
                .containsPattern("\\| Crossdock +\\| +[\\d.]+ s \\| +1\\.00 \\| +\\d+ MiB")
                .containsPattern("\\| Floor +\\| +[\\d.]+ s");
    }

    @Test
    void aContenderThatLeavesRowsOutFails() throws Exception {
        try (var rig = new Rig()) {
            Namespace home = rig.start(ServerKind.POSTGRES);
            new Orders(home, 999).generate();

            assertThatThrownBy(() -> new Orders(home, 1000).requireComplete("A peer"))
                    .hasMessage("A peer left 999 rows and 3 indexes, of 1000 and 3.");
        }
    }

    @Test
    void aSmallCopyOfRedisIsRacedAgainstItsOwnResync() throws Exception {
        assertThat(Bench.run(Bench.Benchmark.REDIS, 2000, 1)).contains("Copy of 2,000 keys", "| Full resync");
    }
}
