package org.crossdock.ui.tasks.model;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.TableFilter;
import org.crossdock.task.TablePattern;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskEdits;
import org.crossdock.task.file.TaskFile;
import org.crossdock.task.file.TaskText;
import org.crossdock.ui.browser.Node;
import org.crossdock.ui.connections.Connection;

/** Turns ticks in the table tree into the patterns of a task, and keeps those that were typed. */
public final class TableChoice {

    private TableChoice() {}

    /** The filter after these tables and namespaces have been ticked, or cleared. */
    public static TableFilter tick(TableFilter filter, List<Node> nodes, boolean ticked) {
        if (ticked) {
            return add(
                    filter,
                    nodes.stream().flatMap(node -> node.patterns().stream()).toList());
        }
        return remove(
                filter,
                nodes.stream()
                        .filter(Node.Leaf.class::isInstance)
                        .map(node -> ((Node.Leaf) node).table().name())
                        .toList(),
                nodes.stream()
                        .filter(Node.Namespace.class::isInstance)
                        .map(Node::label)
                        .toList());
    }

    /** @param picked each a table, or all the tables of a namespace */
    public static TableFilter add(TableFilter filter, List<TablePattern> picked) {
        Predicate<TablePattern> within = within(picked);
        TableFilter rest = new TableFilter(
                filter.include(),
                filter.exclude().stream().filter(within.negate()).toList());
        for (TablePattern pattern : picked) {
            TableFilter alone = new TableFilter(List.of(pattern), filter.within(), List.of());
            if (pattern.exactName().filter(table -> !alone.selects(table)).isPresent()) {
                throw refusal(pattern, "No pattern of tables.within matches it.", "Add one first.");
            }
            pattern.exactName().flatMap(rest::excludedBy).ifPresent(blocker -> {
                throw refusal(
                        pattern, "The pattern " + blocker + " excludes it.", "Change or remove that pattern first.");
            });
        }
        Set<TablePattern> again = Set.copyOf(picked);
        TableFilter kept = new TableFilter(
                filter.include().stream()
                        .filter(pattern -> again.contains(pattern) || !within.test(pattern))
                        .toList(),
                List.of());
        Stream<TablePattern> added = picked.stream()
                .filter(pattern -> pattern.exactName().flatMap(kept::includedBy).isEmpty());
        return new TableFilter(
                Stream.concat(kept.include().stream(), added).distinct().toList(), rest.exclude());
    }

    private static CrossdockException refusal(TablePattern table, String cause, String remedy) {
        return new Problem(Problem.Code.BAD_TASK, table.toString(), cause, remedy).exception();
    }

    /** @param namespaces the namespaces that are dropped whole, by their real names */
    static TableFilter remove(TableFilter filter, List<TableName> tables, List<String> namespaces) {
        Predicate<TablePattern> within = within(Stream.concat(
                        tables.stream().map(TablePattern::of),
                        namespaces.stream().map(TablePattern::allOf))
                .toList());
        TableFilter rest = new TableFilter(
                filter.include().stream().filter(within.negate()).toList(),
                filter.exclude().stream().filter(within.negate()).toList());
        Stream<TablePattern> stillTaken = Stream.concat(
                tables.stream().filter(rest::selects).map(TablePattern::of),
                namespaces.stream().filter(rest::reaches).map(TablePattern::allOf));
        return new TableFilter(
                rest.include(),
                Stream.concat(rest.exclude().stream(), stillTaken).distinct().toList());
    }

    /** Whether a pattern takes nothing but what the picked ones take. */
    private static Predicate<TablePattern> within(List<TablePattern> picked) {
        Set<TablePattern> all = Set.copyOf(picked);
        return pattern -> all.contains(pattern) || all.contains(new TablePattern(pattern.namespace(), "*"));
    }

    /** Whether any table of the namespace may be taken, going by the patterns alone. */
    public static boolean touches(TableFilter filter, String namespace) {
        return filter.reaches(namespace)
                && filter.exclude().stream()
                        .noneMatch(pattern -> pattern.name().equals("*") && pattern.matchesNamespace(namespace));
    }

    /** The patterns that hold for a source, in a task that may have other errors. Empty where one of them is wrong. */
    public static Optional<TableFilter> tryToRead(TaskText yaml, String sourceId) {
        try {
            return Optional.of(read(yaml, placeFor(yaml, sourceId)));
        } catch (CrossdockException reportedWithTheTask) {
            return Optional.empty();
        }
    }

    /** A source that names tables of its own does not heed the task's. */
    private static KeyPath placeFor(TaskText yaml, String sourceId) {
        return yaml.items(Sources.LIST).stream()
                .filter(source -> yaml.value(source.key("id")).equals(Optional.of(sourceId)))
                .map(source -> source.key("tables"))
                .filter(own -> yaml.has(own.key("include")))
                .findFirst()
                .orElse(KeyPath.of("tables"));
    }

    private static TableFilter read(TaskText yaml, KeyPath place) {
        return new TableFilter(
                patterns(yaml, place.key("include")),
                patterns(yaml, place.key("within")),
                patterns(yaml, place.key("exclude")));
    }

    /** Changes the patterns that hold for the source. */
    public static String edit(String text, Path origin, String sourceId, UnaryOperator<TableFilter> change) {
        TaskText yaml = TaskText.of(text, origin);
        KeyPath place = placeFor(yaml, sourceId);
        TableFilter filter = change.apply(read(yaml, place));
        return TaskEdits.setMembers(
                TaskEdits.setMembers(text, place.key("include"), texts(filter.include())),
                place.key("exclude"),
                texts(filter.exclude()));
    }

    /** Has each of the sources select the table. */
    public static String include(String text, Path origin, List<String> sourceIds, TableName table) {
        String edited = text;
        for (String id : sourceIds) {
            if (!TaskFile.parse(edited, origin).forSource(id).tables().selects(table)) {
                edited = edit(edited, origin, id, filter -> add(filter, List.of(TablePattern.of(table))));
            }
        }
        return edited;
    }

    /** Adds the tables, and their server as a source where the task does not read from it yet. */
    public static String addFrom(String text, Path origin, Connection source, List<TablePattern> picked) {
        Optional<String> known = TaskFile.parse(text, origin).sources().stream()
                .filter(spec -> source.reaches(spec.server()))
                .map(SourceSpec::id)
                .findFirst();
        return edit(
                known.isPresent() ? text : Sources.add(text, origin, source),
                origin,
                known.orElse(""),
                filter -> add(filter, picked));
    }

    private static List<TablePattern> patterns(TaskText yaml, KeyPath list) {
        return Outline.texts(yaml, list).stream().map(TablePattern::parse).toList();
    }

    private static List<String> texts(List<TablePattern> patterns) {
        return patterns.stream().map(TablePattern::toString).toList();
    }
}
