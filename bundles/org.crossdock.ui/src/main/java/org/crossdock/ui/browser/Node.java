package org.crossdock.ui.browser;

import java.util.List;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.task.TablePattern;
import org.crossdock.ui.connections.Connection;
import org.crossdock.ui.kit.Icon;

/** A line of the table tree. */
public sealed interface Node {
    Connection connection();

    String label();

    Icon icon();

    /** Stays the same when the tree is read again. */
    String key();

    record Server(Connection connection) implements Node {
        @Override
        public String label() {
            return connection.name();
        }

        @Override
        public Icon icon() {
            return connection.icon();
        }

        @Override
        public String key() {
            return connection.id();
        }
    }

    record Namespace(Connection connection, String label) implements Node {
        @Override
        public Icon icon() {
            return Icon.NAMESPACE;
        }

        @Override
        public String key() {
            return connection.id() + "\0" + label;
        }
    }

    record Leaf(Connection connection, TableSummary table) implements Node {
        @Override
        public String label() {
            return table.name().name();
        }

        @Override
        public Icon icon() {
            return Icon.TABLE;
        }

        @Override
        public String key() {
            return connection.id() + "\0" + table.name().namespace() + "\0" + label();
        }
    }

    /** A stretch of a long list, which keeps any one expansion short. */
    record Range(Connection connection, List<Node> members) implements Node {
        @Override
        public String label() {
            return edge(true).label() + " … " + edge(false).label();
        }

        @Override
        public Icon icon() {
            return Icon.RANGE;
        }

        @Override
        public String key() {
            return edge(true).key() + "\0\0" + edge(false).key();
        }

        private Node edge(boolean first) {
            Node end = members.get(first ? 0 : members.size() - 1);
            return end instanceof Range inner ? inner.edge(first) : end;
        }
    }

    /** Stands where there is nothing else to show. */
    record Note(Node parent, String label, Icon icon, List<Problem> problems) implements Node {
        @Override
        public Connection connection() {
            return parent.connection();
        }

        @Override
        public String key() {
            return parent.key() + "\0\0\0" + label;
        }
    }

    /** The nodes, with each range replaced by what it holds. */
    static Stream<Node> unfold(List<Node> nodes) {
        return nodes.stream().flatMap(node -> node instanceof Range range ? unfold(range.members()) : Stream.of(node));
    }

    /** The patterns that take what this node stands for. */
    default List<TablePattern> patterns() {
        return unfold(List.of(this))
                .flatMap(node -> {
                    if (node instanceof Leaf leaf) {
                        return Stream.of(TablePattern.of(leaf.table().name()));
                    }
                    return node instanceof Namespace ? Stream.of(TablePattern.allOf(node.label())) : Stream.empty();
                })
                .toList();
    }
}
