package org.crossdock.task.file;

import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Edits a task's text and leaves the rest of it, with its comments, order and line ends, as it was. Each method takes
 * the text and returns the new one. The task need not be valid, but where the text is not YAML they fail with
 * {@code BAD_TASK}.
 */
public final class TaskEdits {
    private static final Path UNSAVED = Path.of("task");

    private TaskEdits() {}

    public static String set(String text, KeyPath path, String value) {
        return set(text, path, new Fragment.Value(value));
    }

    /** Makes what is missing on the way there. An index just past a list's end adds an item. */
    public static String set(String text, KeyPath path, Fragment value) {
        TaskText task = TaskText.of(text, UNSAVED);
        if (value instanceof Fragment.Value plain && task.value(path).equals(Optional.of(plain.text()))) {
            return text;
        }
        Buffer buffer = new Buffer(text);
        if (path.steps().isEmpty()) {
            if (task.has(path)) {
                throw YamlSyntax.problem(
                                UNSAVED, 1, "The file holds something other than a task.", "Correct it as text first.")
                        .exception();
            }
            buffer.append(Layout.block(value));
            return buffer.toString();
        }
        Node parent = filledParent(task, path).orElse(null);
        if (parent == null) {
            return set(text, path.parent(), around(task, path, value));
        }
        CollectionEditor editor = new CollectionEditor(buffer, parent);
        int index = indexOf(parent, path);
        if (index >= 0) {
            editor.replace(index, value);
        } else if (path.last() instanceof KeyPath.Name key) {
            editor.addEntry(predecessor(parent, path.parent(), key.name()), key.name(), value);
        } else {
            editor.addItems(List.of(value));
        }
        return buffer.toString();
    }

    /** Adds an item at the end of a list. */
    public static String add(String text, KeyPath list, Fragment item) {
        return set(text, list.item(TaskText.of(text, UNSAVED).items(list).size()), item);
    }

    /** Makes a list hold just these texts. Those already there keep their place and comments, and new ones follow. */
    public static String setMembers(String text, KeyPath list, Collection<String> values) {
        if (values.isEmpty()) {
            return remove(text, list);
        }
        Set<String> wanted = new LinkedHashSet<>(values);
        Node node = filledParent(TaskText.of(text, UNSAVED), list.item(0)).orElse(null);
        if (node == null) {
            return set(
                    text,
                    list,
                    new Fragment.Items(wanted.stream().map(Fragment::of).toList()));
        }
        Set<String> missing = new LinkedHashSet<>(wanted);
        Nodes.items(node).forEach(item -> Nodes.text(item).ifPresent(missing::remove));
        Buffer buffer = new Buffer(text);
        CollectionEditor editor = new CollectionEditor(buffer, node);
        if (!missing.isEmpty()) {
            editor.addItems(missing.stream().map(Fragment::of).toList());
        }
        List<Node> items = Nodes.items(node);
        for (int i = items.size() - 1; i >= 0; i--) {
            if (Nodes.text(items.get(i)).filter(wanted::contains).isEmpty()) {
                editor.remove(i);
            }
        }
        return buffer.toString();
    }

    /** Removes a key or an item, and any key that is left with nothing under it. An emptied item stays in its list. */
    public static String remove(String text, KeyPath path) {
        TaskText task = TaskText.of(text, UNSAVED);
        if (task.node(path).isEmpty()) {
            return text;
        }
        Node parent = task.node(path.parent()).orElseThrow();
        boolean top = path.parent().steps().isEmpty();
        Buffer buffer = new Buffer(text);
        if (Nodes.children(parent).size() > 1 || top && !Nodes.inBrackets(parent)) {
            new CollectionEditor(buffer, parent).remove(indexOf(parent, path));
        } else if (top) {
            buffer.replace(buffer.start(parent), buffer.end(parent), "");
        } else if (path.parent().last() instanceof KeyPath.Index) {
            return set(text, path.parent(), Fragment.Keys.NONE);
        } else {
            return remove(text, path.parent());
        }
        return buffer.toString();
    }

    /** Moves an item so that it comes to stand at the index {@code to}. */
    public static String move(String text, KeyPath list, int from, int to) {
        if (from == to) {
            return text;
        }
        Buffer buffer = new Buffer(text);
        new CollectionEditor(buffer, TaskText.of(text, UNSAVED).node(list).orElseThrow()).move(from, to);
        return buffer.toString();
    }

    /** The list or mapping that the path's last step goes into, if it is there and has members. */
    private static Optional<Node> filledParent(TaskText task, KeyPath path) {
        Class<?> shape = path.last() instanceof KeyPath.Name ? MappingNode.class : SequenceNode.class;
        return task.node(path.parent())
                .filter(shape::isInstance)
                .filter(node -> !Nodes.children(node).isEmpty());
    }

    /** The parent that must be written for the value. A lone text stands for a list of one, and is kept. */
    private static Fragment around(TaskText task, KeyPath path, Fragment value) {
        if (path.last() instanceof KeyPath.Name key) {
            return Fragment.Keys.NONE.with(key.name(), value);
        }
        Optional<String> kept =
                task.value(path.parent()).filter(lone -> !path.last().equals(new KeyPath.Index(0)));
        return new Fragment.Items(
                Stream.concat(kept.stream().map(Fragment::of), Stream.of(value)).toList());
    }

    private static int indexOf(Node parent, KeyPath path) {
        return Nodes.child(parent, path.last())
                .map(Nodes.children(parent)::indexOf)
                .orElse(-1);
    }

    /** A new key goes after the last one that usually comes before it, or else at the end. */
    private static int predecessor(Node mapping, KeyPath path, String key) {
        List<String> earlier = TaskKeys.under(path).stream()
                .map(Key::name)
                .takeWhile(name -> !name.equals(key))
                .toList();
        List<String> present = Nodes.entries(mapping).stream().map(Nodes::name).toList();
        return earlier.stream()
                .mapToInt(present::indexOf)
                .filter(index -> index >= 0)
                .max()
                .orElse(present.size() - 1);
    }
}
