package org.crossdock.ui.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.Order;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.TableProgress.ChunkState;
import org.crossdock.engine.progress.Unit;
import org.crossdock.spi.Problem;
import org.crossdock.ui.kit.Units;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitorTest {
    @Test
    void aRunThatWasKilledComesBackAsInterrupted(@TempDir Path folder) {
        RunRecord killed = RunRecord.begin(folder.resolve("a.yaml"), Instant.EPOCH);
        RunRecord failed = RunRecord.begin(folder.resolve("b.yaml"), Instant.EPOCH.plusSeconds(1))
                .at(
                        RunState.of(
                                Status.FAILED,
                                List.of(new Problem(Problem.Code.VALUE, "t", "Two\nlines.", "Mend it."))),
                        Instant.EPOCH.plusSeconds(9));
        History history = new History(folder);
        history.save(killed);
        history.save(failed);

        assertThat(new History(folder).all()).containsExactly(failed, killed.with(Status.INTERRUPTED));
    }

    @Test
    void theOldestRunsAreForgotten(@TempDir Path folder) {
        History history = new History(folder);
        IntStream.rangeClosed(0, History.MOST_RECORDS)
                .forEach(second -> history.save(
                        RunRecord.begin(folder, Instant.ofEpochSecond(second)).with(Status.FINISHED)));

        assertThat(new History(folder).all())
                .hasSize(History.MOST_RECORDS)
                .noneMatch(run -> run.started().equals(Instant.EPOCH));
    }

    @Test
    void onlyABlankLinePartsStatements() {
        assertThat(StatementText.parse("\r\nDROP TABLE a;\r\nCREATE TABLE a () \r\n \r\n\r\nSELECT ';'\r\n"))
                .containsExactly("DROP TABLE a;\nCREATE TABLE a ()", "SELECT ';'");
        assertThat(StatementText.parse(" \n")).isEmpty();
    }

    @Test
    void aThrottleIsReadAsPeopleTypeIt() {
        assertThat(Stream.of("5000", " 5,000 rows/s", "5 000", "5K").map(Throttle::parse))
                .containsOnly(new Order.Throttle(OptionalLong.of(5000)));
        for (Unit unit : Unit.values()) {
            assertThat(Throttle.choices(unit))
                    .allMatch(choice -> Throttle.parse(choice).rowsPerSecond().stream()
                            .allMatch(limit -> Throttle.text(limit, unit).equals(choice)));
        }
        for (String bad : List.of("1,5", "1.5k", "-1", "fast", "9".repeat(30))) {
            assertThatThrownBy(() -> Throttle.parse(bad)).hasMessageContaining("not a whole number");
        }
    }

    @Test
    void aCellOfTheChunkMapIsDoneOnlyWhenAllItsChunksAre() {
        List<ChunkState> chunks = IntStream.range(0, 9)
                .mapToObj(chunk -> chunk < 5 ? ChunkState.DONE : ChunkState.WAITING)
                .toList();

        assertThat(TableGrid.cells(chunks, 3)).containsExactly(ChunkState.DONE, ChunkState.RUNNING, ChunkState.WAITING);
        assertThat(TableGrid.cells(chunks, 50)).isEqualTo(chunks);
    }

    @Test
    void aChartBreaksItsLineWhereTheTaskDidNotRun() {
        List<RunState.Sample> samples = IntStream.of(0, 1, 59, 60)
                .mapToObj(second -> new RunState.Sample(Instant.ofEpochSecond(second), 2 * second, Double.NaN))
                .toList();
        Series series = Series.of(samples, RunState.Sample::rowsPerSecond);

        assertThat(series.top()).isEqualTo(200);
        assertThat(series.lines()).hasSize(2);
        assertThat(series.lines().get(1)).endsWith(new Series.Spot(1, 0.6));
        assertThat(Series.of(samples, RunState.Sample::lagMillis).lines()).isEmpty();
    }

    @Test
    void numbersRoundIntoTheNextUnit() {
        assertThat(Stream.of(0, 999, 1000, 99_949, 99_950, 999_500).map(Amounts::bytes))
                .containsExactly("0 B", "999 B", "1.0 kB", "99.9 kB", "100 kB", "1.0 MB");
        assertThat(Stream.of(12, 1500, 61_000, 3_600_000)
                        .map(Duration::ofMillis)
                        .map(Units::lag))
                .containsExactly("12 ms", "1.5 s", "1:01", "1:00:00");
    }
}
