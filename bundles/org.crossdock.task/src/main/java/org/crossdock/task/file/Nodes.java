package org.crossdock.task.file;

import java.util.List;
import java.util.Optional;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Looks into YAML nodes of any shape. Every scalar is text: only its key says whether it is a number or a flag. */
final class Nodes {
    private Nodes() {}

    static boolean isEmpty(Node node) {
        return node.getTag().equals(Tag.NULL);
    }

    static Optional<String> text(Node node) {
        return node instanceof ScalarNode scalar && !isEmpty(node) ? Optional.of(scalar.getValue()) : Optional.empty();
    }

    static List<NodeTuple> entries(Node node) {
        return node instanceof MappingNode mapping ? mapping.getValue() : List.of();
    }

    static String name(NodeTuple entry) {
        return entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
    }

    static Optional<NodeTuple> entry(Node node, String name) {
        return entries(node).stream().filter(entry -> name(entry).equals(name)).findFirst();
    }

    /** A lone value counts as a list of one. */
    static List<Node> items(Node node) {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue();
        }
        return text(node).isPresent() ? List.of(node) : List.of();
    }

    /** A list's items, or a mapping's values. */
    static List<Node> children(Node node) {
        return node instanceof SequenceNode sequence
                ? sequence.getValue()
                : entries(node).stream().map(NodeTuple::getValueNode).toList();
    }

    static Optional<Node> child(Node node, KeyPath.Step step) {
        if (step instanceof KeyPath.Index item) {
            List<Node> items = items(node);
            return item.index() < items.size() ? Optional.of(items.get(item.index())) : Optional.empty();
        }
        return entry(node, ((KeyPath.Name) step).name()).map(NodeTuple::getValueNode);
    }

    static boolean inBrackets(Node node) {
        return node instanceof CollectionNode<?> collection && collection.getFlowStyle() == FlowStyle.FLOW;
    }

    static int line(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
