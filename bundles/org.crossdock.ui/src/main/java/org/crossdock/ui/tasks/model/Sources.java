package org.crossdock.ui.tasks.model;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.Fragments;
import org.crossdock.task.file.Key;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskEdits;
import org.crossdock.task.file.TaskKeys;
import org.crossdock.task.file.TaskText;
import org.crossdock.ui.connections.Connection;

/** Puts saved connections into a task's text. No password goes with them. */
public final class Sources {
    public static final KeyPath LIST = KeyPath.of("sources");
    public static final KeyPath TARGET = KeyPath.of("target");
    static final String FIRST_ID = "main";

    private Sources() {}

    public static String add(String text, Path origin, Connection connection) {
        TaskText yaml = TaskText.of(text, origin);
        Set<String> taken = yaml.items(LIST).stream()
                .flatMap(item -> yaml.value(item.key("id")).stream())
                .collect(Collectors.toSet());
        String id = Stream.concat(
                        Stream.of(FIRST_ID),
                        IntStream.iterate(2, number -> number + 1).mapToObj(number -> "source" + number))
                .filter(name -> !taken.contains(name))
                .findFirst()
                .orElseThrow();
        return TaskEdits.add(text, LIST, Fragments.source(new SourceSpec(id, connection.server())));
    }

    /** Has a source or the target use the connection. Other keys there, such as a source's id, stay. */
    public static String use(String text, KeyPath server, Connection connection) {
        List<Map.Entry<String, Fragment>> entries =
                Fragments.server(connection.server()).entries();
        String edited = text;
        for (Key key : TaskKeys.under(TARGET)) {
            Optional<Fragment> value = entries.stream()
                    .filter(entry -> entry.getKey().equals(key.name()))
                    .map(Map.Entry::getValue)
                    .findFirst();
            edited = value.isPresent()
                    ? TaskEdits.set(edited, server.key(key.name()), value.get())
                    : TaskEdits.remove(edited, server.key(key.name()));
        }
        return edited;
    }
}
