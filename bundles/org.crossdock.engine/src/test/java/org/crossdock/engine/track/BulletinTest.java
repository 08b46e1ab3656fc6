package org.crossdock.engine.track;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Rates;
import org.crossdock.engine.progress.TableProgress;
import org.crossdock.engine.progress.Who;
import org.crossdock.engine.state.Bulletin;
import org.crossdock.engine.state.Remarks;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.task.Mode;
import org.junit.jupiter.api.Test;

class BulletinTest {
    private static final int TABLES = 10_000;
    private static final int CHUNKS = 100_000;

    @Test
    void aBulletinOfAHugeTaskIsSmallAndShowsWhatMoves() {
        SourceState state = new SourceState(
                "main",
                Mode.FULL,
                "",
                "",
                Phase.COPY,
                Optional.empty(),
                IntStream.range(0, TABLES).mapToObj(BulletinTest::table).toList(),
                List.of());
        SourceTracker running = new SourceTracker(state);
        running.tables().stream().skip(1).forEach(table -> table.reach(TableProgress.Stage.READY));
        TableTracker large = running.tables().get(0);
        large.planned(CHUNKS);
        IntStream.range(0, 600)
                .forEach(chunk -> large.chunk(
                        chunk, chunk % 200 == 7 ? TableProgress.ChunkState.RUNNING : TableProgress.ChunkState.DONE));
        large.copied(5_000_000_000L, 1);
        Tracker tracker = new Tracker("huge");
        tracker.follow(List.of(running));

        Map<String, String> entry = new Bulletin(
                        "run",
                        new Who("a", "b", 1, "a job"),
                        Instant.EPOCH,
                        Duration.ZERO,
                        false,
                        false,
                        0,
                        "",
                        0,
                        Rates.NONE,
                        Optional.empty(),
                        tracker.news())
                .entry();
        assertThat(entry.toString()).hasSizeLessThan(10_000);

        SourceTracker watched = new SourceTracker(state);
        Bulletin.read(entry).orElseThrow().sources().forEach(watched::recall);
        assertThat(watched.tables())
                .filteredOn(table -> table.stage() == TableProgress.Stage.READY)
                .hasSize(TABLES - 1);
        assertThat(watched.tables().get(0).progress(0))
                .usingRecursiveComparison()
                .ignoringFields("rowsPerSecond")
                .isEqualTo(large.progress(0));
    }

    @Test
    void manyLongNotesAreCutToTheLatest() {
        List<String> notes = IntStream.range(0, 1000)
                .mapToObj(note -> note + "\0".repeat(5000))
                .toList();
        Map<String, String> entry = new Remarks(notes, List.of()).entry();

        assertThat(entry.toString()).doesNotContain("\0").hasSizeLessThan(1_000_000);
        assertThat(Remarks.read(entry).notes()).last().asString().startsWith("999");
    }

    @Test
    void tablesThatStreamStayReadyWhileAnotherJoins() {
        SourceState state = new SourceState(
                "main", Mode.ALL, "", "", Phase.STREAM, Optional.empty(), List.of(table(0)), List.of(table(1)));
        SourceTracker source = new SourceTracker(state);

        source.restart(state.in(Phase.INDEXES).with(state.all(), List.of()));

        assertThat(source.tables())
                .extracting(TableTracker::stage)
                .containsExactly(TableProgress.Stage.READY, TableProgress.Stage.WAITING);
    }

    private static TableState table(int number) {
        TableName name = new TableName("shop", "t" + number);
        return new TableState(
                number,
                new TableSummary(name, 0, 0),
                null,
                "",
                new TableState.Binding(name, false, TableState.Owner.OURS, "", null, List.of(), Optional.empty()),
                false,
                List.of(),
                Map.of(),
                ChangeCounts.NONE);
    }
}
