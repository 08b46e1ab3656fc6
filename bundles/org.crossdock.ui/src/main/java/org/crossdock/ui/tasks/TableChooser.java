package org.crossdock.ui.tasks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.task.TableFilter;
import org.crossdock.ui.browser.Node;
import org.crossdock.ui.browser.TableTree;
import org.crossdock.ui.connections.Connection;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.tasks.model.TableChoice;
import org.eclipse.jface.viewers.CheckboxTreeViewer;
import org.eclipse.jface.viewers.ICheckStateProvider;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;

/** A tree in which tables are ticked. The ticks show each source's filter, and a click changes it. */
public final class TableChooser {
    private final TableTree tree;
    private final CheckboxTreeViewer viewer;
    private final Map<String, TableFilter> filters = new HashMap<>();

    /** @param change takes the id of a source, and what becomes of its filter */
    public TableChooser(Composite parent, BiConsumer<String, UnaryOperator<TableFilter>> change) {
        tree = new TableTree(parent, "Tables", SWT.CHECK | SWT.BORDER);
        viewer = (CheckboxTreeViewer) tree.viewer();
        viewer.setCheckStateProvider(new ICheckStateProvider() {
            @Override
            public boolean isChecked(Object node) {
                return ticks((Node) node).anyMatch(ticked -> ticked);
            }

            @Override
            public boolean isGrayed(Object node) {
                return isChecked(node) && ticks((Node) node).anyMatch(ticked -> !ticked);
            }
        });
        viewer.addCheckStateListener(event -> {
            Node node = (Node) event.getElement();
            List<Node> meant = tree.model().meant(node);
            if (!Dialogs.reporting(
                            "Tables",
                            () -> change.accept(
                                    node.connection().id(),
                                    before -> TableChoice.tick(before, meant, event.getChecked())))
                    || meant.isEmpty()) {
                viewer.refresh();
            }
        });
    }

    public void setSources(List<Connection> sources) {
        if (tree.setServers(sources)) {
            sources.forEach(source -> tree.expand(new Node.Server(source)));
            tree.refresh();
        }
    }

    /** @param next by the id of each source; one that is missing keeps its ticks */
    public void show(Map<String, TableFilter> next) {
        if (!filters.entrySet().containsAll(next.entrySet())) {
            filters.putAll(next);
            viewer.refresh();
        }
    }

    private Stream<Boolean> ticks(Node node) {
        if (node instanceof Node.Server || node instanceof Node.Range) {
            return tree.model().children(node).stream().flatMap(this::ticks);
        }
        TableFilter filter = filters.getOrDefault(node.connection().id(), TableFilter.NONE);
        List<TableSummary> tables = tree.model().tables(node);
        if (tables.isEmpty() && node instanceof Node.Namespace) {
            return Stream.of(TableChoice.touches(filter, node.label()));
        }
        return tables.stream().map(table -> filter.selects(table.name()));
    }
}
