package org.crossdock.ui.runs;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.task.Task;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Icon;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Composite;

/** Picks the shards that a change of schema is to go on without. */
final class ReleaseDialog extends RequestDialog {
    static final String TITLE = "Release Shards";

    private final Runner runner;
    private final Task task;
    private List<ShardWait.Awaited> picked = List.of();

    private record Row(ShardWait.Awaited shard, ShardWait change) {}

    ReleaseDialog(Runner runner, Task task) {
        super(TITLE, Icon.TABLE);
        this.runner = runner;
        this.task = task;
    }

    @Override
    void create(Composite body) {
        setMessage("The merged table takes the shape of the other shards. Those that you release go on streaming,\n"
                + "but a column that only they have is dropped from the target, with its values.");
        Grid<Row> grid = new Grid<>(body, "Shards", SWT.BORDER | SWT.MULTI);
        ((GridData) grid.control().getLayoutData()).heightHint = convertHeightInCharsToPixels(10);
        grid.column("Shard", 20, row -> row.shard().table().toString());
        grid.column("Source", 12, row -> row.shard().sourceId());
        grid.column("Goes to", 18, row -> row.change().target().toString());
        grid.column("Has yet to make", 24, row -> row.change().cause()).grow(1);
        grid.whenEmpty("No shard is awaited.");
        Set<ShardWait.Awaited> listed = new HashSet<>();
        grid.setRows(runner.state().awaited().stream()
                .flatMap(wait -> wait.shards().stream().filter(listed::add).map(shard -> new Row(shard, wait)))
                .toList());
        grid.onSelect(() -> {
            picked = grid.selection().stream().map(Row::shard).toList();
            getButton(OK).setEnabled(!picked.isEmpty());
        });
    }

    @Override
    protected void createButtonsForButtonBar(Composite parent) {
        createButton(parent, CANCEL, "Cancel", true);
        createButton(parent, OK, "Release", false).setEnabled(false);
    }

    @Override
    protected void okPressed() {
        List<ShardWait.Awaited> shards = picked;
        send(
                () -> {
                    runner.steering().release(task, shards);
                    return true;
                },
                asked -> {});
    }
}
