package org.crossdock.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Random;
import java.util.stream.Stream;
import org.crossdock.servers.Product;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The short form: few faults for each of four pairs. They are named, since the soak's own choice depends on the phases that it happens to hit. */
class SoakIT {
    private static final long SEED = Long.getLong("crossdock.seed", 1);
    private static final Fleet FLEET = new Fleet();
    private static final Tally TALLY = new Tally();

    @AfterAll
    static void stopServers() {
        FLEET.close();
        System.out.println(TALLY);
    }

    /** A stall in a login, and a hold that a verification could not release, have time limits that a task cannot shorten. */
    @ParameterizedTest
    @CsvSource({
        "MYSQL_POSTGRES, SCHEMA COPY COPY INDEXES STREAM,    CRASH_SOURCE STOP CRASH_TARGET KILL CUT_SOURCE",
        "POSTGRES_MYSQL, CHECK COPY INDEXES BACKLOG CUTOVER, CUT_TARGET REFUSE_WRITES CUT_SOURCE STOP CRASH_SOURCE",
        "MONGODB,        COPY COPY STREAM,                   KILL CUT_TARGET CRASH_TARGET",
        "REDIS,          COPY ENDURANCE ENDURANCE VERIFY,    CUT_SOURCE STALL_SOURCE STALL_TARGET STOP"
    })
    void endsEqualWithNoHangAndNoGrowth(Pair pair, String aims, String faults) throws Exception {
        Iterator<Fault> next = Stream.of(faults.split(" ")).map(Fault::valueOf).iterator();
        Path folder = Files.createTempDirectory(Product.repository().resolve("tests/soak/target"), pair.toString());
        Random random = new Random(SEED * 31 + pair.ordinal());
        try (Round round =
                pair.begin(FLEET, "soak", new Round.Setting(folder, random, (aim, possible) -> next.next(), TALLY))) {
            round.play(Stream.of(aims.split(" ")).map(Aim::valueOf).toList());
        }
        assertThat(next).isExhausted();
    }
}
