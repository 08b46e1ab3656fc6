package org.crossdock.task.file;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Secret;
import org.crossdock.task.Task;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** What a task's text says, whether or not it makes a valid task. Forms show this. */
public final class TaskText {
    private final String text;
    private final Path origin;
    private final @Nullable Node root;

    private TaskText(String text, Path origin) {
        this.text = text;
        this.origin = origin;
        this.root = YamlSyntax.compose(text, origin);
    }

    /**
     * Fails with {@code BAD_TASK} only where the text is not YAML.
     *
     * @param origin the file that messages name and relative paths start from; it need not exist
     */
    public static TaskText of(String text, Path origin) {
        return new TaskText(text, origin);
    }

    public String text() {
        return text;
    }

    public Path origin() {
        return origin;
    }

    /** The value as written; empty where there is none, even if the key has a default. */
    public Optional<String> value(KeyPath path) {
        return node(path).flatMap(Nodes::text);
    }

    public boolean has(KeyPath path) {
        return node(path).filter(node -> !Nodes.isEmpty(node)).isPresent();
    }

    /** The paths of a list's items. */
    public List<KeyPath> items(KeyPath list) {
        return IntStream.range(0, node(list).map(Nodes::items).orElse(List.of()).size())
                .mapToObj(list::item)
                .toList();
    }

    /** The line of a value, counted from 1, or of the nearest thing around it that is there. */
    public int line(KeyPath path) {
        return path.steps().isEmpty() ? 1 : node(path).map(Nodes::line).orElseGet(() -> line(path.parent()));
    }

    /** The line that one of this package's problems is about, counted from 1; 1 where it is about the whole file. */
    public static int lineOf(Problem problem) {
        Matcher line = Pattern.compile(":(\\d{1,9})$").matcher(problem.subject());
        return line.find() ? Integer.parseInt(line.group(1)) : 1;
    }

    /** All that keeps the text from being a task, in the order of its lines. */
    public List<Problem> problems() {
        return TaskCheck.problems(this);
    }

    /** Fails with all of {@link #problems}. */
    public Task task() {
        return task(Map.of());
    }

    /** @param variables passwords that are known already, by the variable that the text names for each */
    public Task task(Map<String, Secret> variables) {
        CrossdockException.throwIfAny(problems());
        return new TaskReader(this, variables).task();
    }

    /** Every server that the task names. */
    List<KeyPath> servers() {
        return Stream.concat(
                        items(KeyPath.of("sources")).stream()
                                .flatMap(source -> Stream.of(source, source.key("replica")))
                                .filter(this::has),
                        Stream.concat(
                                Stream.of(KeyPath.of("target")),
                                Stream.of(KeyPath.of("stream.heartbeat.server")).filter(this::has)))
                .toList();
    }

    Optional<Node> node(KeyPath path) {
        Optional<Node> node = Optional.ofNullable(root);
        for (KeyPath.Step step : path.steps()) {
            node = node.flatMap(parent -> Nodes.child(parent, step));
        }
        return node;
    }
}
