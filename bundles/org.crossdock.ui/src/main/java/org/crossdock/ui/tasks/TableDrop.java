package org.crossdock.ui.tasks;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.crossdock.ui.browser.Node;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Parts;
import org.eclipse.jface.util.LocalSelectionTransfer;
import org.eclipse.swt.dnd.DND;
import org.eclipse.swt.dnd.DropTarget;
import org.eclipse.swt.dnd.DropTargetAdapter;
import org.eclipse.swt.dnd.DropTargetEvent;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.widgets.Control;

/** Lets tables be dragged from the browser onto a task. */
final class TableDrop extends DropTargetAdapter {
    private final Function<Point, Optional<Path>> taskAt;

    private TableDrop(Function<Point, Optional<Path>> taskAt) {
        this.taskAt = taskAt;
    }

    /** @param taskAt the task at a point of the screen */
    static void accept(Control control, Function<Point, Optional<Path>> taskAt) {
        DropTarget target = new DropTarget(control, DND.DROP_COPY | DND.DROP_DEFAULT);
        target.setTransfer(LocalSelectionTransfer.getTransfer());
        target.addDropListener(new TableDrop(taskAt));
    }

    @Override
    public void dragOver(DropTargetEvent event) {
        event.detail = taskAt.apply(new Point(event.x, event.y)).isPresent() ? DND.DROP_COPY : DND.DROP_NONE;
    }

    @Override
    public void drop(DropTargetEvent event) {
        List<Node> nodes = Parts.selected(LocalSelectionTransfer.getTransfer().getSelection(), Node.class);
        // After the drag has ended, since a question may follow.
        taskAt.apply(new Point(event.x, event.y))
                .ifPresent(file -> Background.onUi(
                        event.widget, () -> TaskEditor.open(file).addTables(nodes)));
    }
}
