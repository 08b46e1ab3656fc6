package org.crossdock.ui.browser;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.crossdock.ui.connections.Connection;
import org.crossdock.ui.connections.ConnectionDialog;
import org.crossdock.ui.connections.Connections;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Failures;
import org.crossdock.ui.kit.Pane;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.jface.util.LocalSelectionTransfer;
import org.eclipse.jface.viewers.StructuredSelection;
import org.eclipse.jface.viewers.TreeViewer;
import org.eclipse.swt.SWT;
import org.eclipse.swt.dnd.DND;
import org.eclipse.swt.dnd.DragSourceAdapter;
import org.eclipse.swt.dnd.DragSourceEvent;
import org.eclipse.swt.dnd.Transfer;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.ui.IWorkbenchCommandConstants;
import org.eclipse.ui.IWorkbenchPartSite;
import org.jspecify.annotations.Nullable;

/** The connections, with their tables. */
public final class BrowserView extends Pane {
    public static final String ID = "org.crossdock.ui.connections";

    private final Connections connections = Services.get(Connections.class);
    private final Catalogs catalogs = Services.get(Catalogs.class);
    private @Nullable TableTree tree;

    /** The selected tables and namespaces. A selected server stands for itself. */
    public List<Node> selection() {
        TreeModel model = requireNonNull(tree).model();
        return selected().stream()
                .flatMap(node -> node instanceof Node.Server ? Stream.of(node) : model.meant(node).stream())
                .toList();
    }

    @Override
    protected Control create(Composite parent) {
        ((GridLayout) parent.getLayout()).marginTop = 4;
        ((GridLayout) parent.getLayout()).verticalSpacing = 4;
        TableTree tables = new TableTree(parent, "Connections", SWT.MULTI);
        tree = tables;
        TreeViewer viewer = tables.viewer();
        Consumer<String> placeholder = Widgets.placeholder(viewer.getTree().getParent());
        connections.changed().follow(parent, () -> {
            tables.setServers(connections.all());
            placeholder.accept(
                    connections.all().isEmpty() ? "No connections yet. Add one with File > New Connection." : "");
        });
        viewer.addOpenListener(event -> selected().stream().limit(1).forEach(node -> open(viewer, node)));
        viewer.addDragSupport(
                DND.DROP_COPY, new Transfer[] {LocalSelectionTransfer.getTransfer()}, new DragSourceAdapter() {
                    @Override
                    public void dragStart(DragSourceEvent event) {
                        LocalSelectionTransfer.getTransfer().setSelection(new StructuredSelection(selection()));
                        event.doit = selection().stream()
                                .anyMatch(node -> !node.patterns().isEmpty());
                    }
                });

        IWorkbenchPartSite site = getSite();
        Parts.connect(site, viewer.getControl(), viewer);
        Parts.handle(
                site,
                "org.crossdock.ui.openSelected",
                () -> selected().stream().anyMatch(Node.Leaf.class::isInstance),
                () -> selected().stream()
                        .filter(Node.Leaf.class::isInstance)
                        .limit(10)
                        .forEach(node -> open(viewer, node)));
        Parts.handle(
                site,
                "org.crossdock.ui.editConnection",
                () -> servers().size() == 1,
                () -> edit(servers().get(0)));
        Parts.handle(
                site,
                "org.crossdock.ui.duplicateConnection",
                () -> servers().size() == 1,
                () -> ConnectionDialog.duplicate(servers().get(0)));
        Parts.handle(
                site,
                IWorkbenchCommandConstants.EDIT_DELETE,
                () -> viewer.getTree().isFocusControl() && !servers().isEmpty(),
                () -> ConnectionDialog.delete(servers()));
        Parts.handle(
                site,
                IWorkbenchCommandConstants.FILE_REFRESH,
                () -> true,
                () -> (selected().isEmpty()
                                ? connections.all().stream()
                                : selected().stream().map(Node::connection))
                        .forEach(connection -> catalogs.refresh(connection.server())));
        return viewer.getControl();
    }

    private List<Node> selected() {
        return Parts.selected(requireNonNull(tree).viewer().getSelection(), Node.class);
    }

    private List<Connection> servers() {
        return selected().stream()
                .filter(Node.Server.class::isInstance)
                .map(Node::connection)
                .toList();
    }

    private void edit(Connection connection) {
        ConnectionDialog.edit(connection);
        catalogs.refresh(connection.server());
    }

    private void open(TreeViewer viewer, Node node) {
        if (node instanceof Node.Leaf leaf) {
            TableEditor.open(leaf.connection(), leaf.table().name());
        } else if (node instanceof Node.Note note && !note.problems().isEmpty()) {
            if (Dialogs.offer(note.connection().name(), Failures.text(note.problems()), "Try Again", "Close")) {
                catalogs.refresh(note.connection().server());
            }
        } else {
            viewer.setExpandedState(node, !viewer.getExpandedState(node));
        }
    }
}
