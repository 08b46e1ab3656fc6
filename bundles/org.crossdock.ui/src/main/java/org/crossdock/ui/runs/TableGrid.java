package org.crossdock.ui.runs;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.TableProgress;
import org.crossdock.engine.progress.TableProgress.ChunkState;
import org.crossdock.engine.progress.TableProgress.Stage;
import org.crossdock.engine.progress.Unit;
import org.crossdock.ui.kit.Drawing;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Units;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.TableColumn;

/** Each table's progress, with a map of its chunks. */
final class TableGrid {
    private static final int CELL = 7;

    private final Grid<TableProgress> grid;
    private final TableColumn moved;
    private final TableColumn rate;
    private final List<Grid<TableProgress>.Field> changes;
    private boolean live;
    private boolean severalSources;

    TableGrid(Composite parent) {
        grid = new Grid<>(parent, "Table progress", SWT.BORDER);
        grid.column("Table", 22, table -> (severalSources ? table.sourceId() + ": " : "") + table.source())
                .grow(2);
        grid.column("State", 13, TableGrid::state).tinted(table -> tone(table.stage()));
        grid.column("Chunks", 14, TableGrid::chunks)
                .painted((gc, cell, table, selected) -> paintChunks(gc, cell, table))
                .grow(2);
        moved = grid.column("Rows", 12, table -> Amounts.exact(table.rows()))
                .right()
                .widget();
        grid.column("Bytes", 9, table -> table.bytes() == 0 ? "" : Amounts.bytes(table.bytes()))
                .right();
        rate = grid.column("Rows/s", 8, table -> isMoving(table) ? Amounts.rough(table.rowsPerSecond()) : "")
                .right()
                .widget();
        grid.column("Left", 7, table -> isMoving(table) ? timeLeft(table) : "").right();
        changes = List.of(
                grid.column("Inserts", 8, table -> count(table.changes().inserts()))
                        .right(),
                grid.column("Updates", 9, table -> count(table.changes().updates()))
                        .right(),
                grid.column("Deletes", 8, table -> count(table.changes().deletes()))
                        .right(),
                grid.column("DDL", 5, table -> count(table.changes().ddl())).right());
        grid.identifyBy(table -> List.of(table.sourceId(), table.source()));
        grid.whenEmpty("The tables appear here when the task runs.");
    }

    Grid<TableProgress> grid() {
        return grid;
    }

    void show(RunState state, Unit unit, boolean streams) {
        changes.forEach(column -> column.show(streams));
        if (!moved.getText().equals(unit.title())) {
            moved.setText(unit.title());
            rate.setText(unit.title() + "/s");
        }
        // Late copies, and then the largest as they are copied, so that what takes longest is in sight.
        boolean streaming = state.phase() == Phase.STREAM;
        List<TableProgress> tables = state.progress().map(Progress::tables).orElse(List.of()).stream()
                .sorted(Comparator.<TableProgress, Boolean>comparing(table -> streaming && table.stage() != Stage.READY)
                        .thenComparingLong(TableProgress::estimatedBytes)
                        .reversed())
                .toList();
        if (live != state.isMeasured()) {
            live = state.isMeasured();
            grid.control().clearAll();
        }
        severalSources = tables.stream()
                .anyMatch(table -> !table.sourceId().equals(tables.get(0).sourceId()));
        grid.setRows(tables);
    }

    /** The chunks in at most so many cells. A cell that stands for several is done only when all of them are. */
    static List<ChunkState> cells(List<ChunkState> chunks, int most) {
        int count = Math.min(chunks.size(), most);
        return IntStream.range(0, count)
                .mapToObj(cell -> {
                    List<ChunkState> part = chunks.subList((int) ((long) chunks.size() * cell / count), (int)
                            ((long) chunks.size() * (cell + 1) / count));
                    return part.stream().distinct().count() == 1 ? part.get(0) : ChunkState.RUNNING;
                })
                .toList();
    }

    private boolean isMoving(TableProgress table) {
        return live && table.stage() == Stage.COPYING && table.rowsPerSecond() > 0;
    }

    private static String timeLeft(TableProgress table) {
        long rows = table.estimatedRows() - table.rows();
        return rows <= 0 ? "" : Units.clock(Duration.ofSeconds((long) Math.ceil(rows / table.rowsPerSecond())));
    }

    private static String state(TableProgress table) {
        return table.stage() == Stage.COPYING
                ? "Copying " + Amounts.percent(table.copiedFraction())
                : Units.word(table.stage());
    }

    private static String chunks(TableProgress table) {
        return Collections.frequency(table.chunks(), ChunkState.DONE) + " of "
                + Amounts.count(table.chunks().size(), "chunk") + " done";
    }

    private static String count(long changes) {
        return changes == 0 ? "" : Amounts.rough(changes);
    }

    private static Tone tone(Stage stage) {
        return switch (stage) {
            case WAITING -> Tone.MUTED;
            case COPYING, COPIED, INDEXING -> Tone.ACCENT;
            case READY -> Tone.GOOD;
            case FAILED -> Tone.DANGER;
        };
    }

    private static void paintChunks(GC gc, Rectangle cell, TableProgress table) {
        List<ChunkState> cells = cells(table.chunks(), cell.width / CELL);
        for (int index = 0; index < cells.size(); index++) {
            int left = cell.width * index / cells.size();
            int right = cell.width * (index + 1) / cells.size();
            Tone tone = switch (cells.get(index)) {
                case WAITING -> Tone.LINE;
                case RUNNING -> Tone.ACCENT;
                case DONE -> Tone.GOOD;
            };
            Drawing.box(gc, new Rectangle(cell.x + left, cell.y + cell.height / 2 - 5, right - left - 2, 10), tone, 2);
        }
    }
}
