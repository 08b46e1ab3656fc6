package org.crossdock.task.file;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Finds every problem of a task's text: first against {@link TaskKeys}, then between keys. */
final class TaskCheck {
    private static final int MOST_PROBLEMS = 100;

    private record Finding(int line, String cause, String remedy) {}

    private final TaskText text;
    private final List<Finding> findings = new ArrayList<>();
    private boolean misspeltTables;

    private TaskCheck(TaskText text) {
        this.text = text;
    }

    static List<Problem> problems(TaskText text) {
        TaskCheck check = new TaskCheck(text);
        check.all();
        return check.findings.stream()
                .sorted(Comparator.comparingInt(Finding::line))
                .limit(MOST_PROBLEMS)
                .map(found -> YamlSyntax.problem(text.origin(), found.line(), found.cause(), found.remedy()))
                .toList();
    }

    private void all() {
        Node root = text.node(KeyPath.ROOT).orElse(null);
        if (!(root instanceof MappingNode)) {
            report(
                    1,
                    "The file holds no task.",
                    "A task starts with version: 1, and has a name, sources, a target and tables.");
            return;
        }
        section(root, TaskKeys.ROOT, KeyPath.ROOT, Nodes.line(root));
        sourceIds();
        text.servers().forEach(this::encryption);
        text.items(KeyPath.of("sources")).forEach(source -> start(source.key("start")));
        List<KeyPath> sources = text.items(KeyPath.of("sources"));
        if (!text.has(KeyPath.of("tables"))
                && !misspeltTables
                && (sources.isEmpty() || !sources.stream().allMatch(source -> text.has(source.key("tables"))))) {
            report(
                    Nodes.line(root),
                    "The key tables is missing.",
                    "Add it to the task or to each source, as in include: [\"shop.*\"].");
        }
        Stream.concat(Stream.of(KeyPath.ROOT), sources.stream()).forEach(owner -> {
            new RuleCheck(text, this).under(owner);
            copy(owner.key("copy"));
        });
        stream();
    }

    private void stream() {
        KeyPath stream = KeyPath.of("stream");
        KeyPath policy = stream.key("schema-changes");
        if (isOn(stream.key("two-way")) && is(policy, "apply")) {
            report(
                    text.line(policy),
                    "With two-way, a change of schema that one task applied would come back through the other.",
                    "Set schema-changes to stop or ignore, and change both sides yourself.");
        }
        KeyPath writers = stream.key("writers");
        if (isOn(stream.key("transactional")) && text.has(writers) && !is(writers, "1")) {
            report(text.line(writers), "A transactional stream has one writer.", "Remove writers or transactional.");
        }
        KeyPath server = stream.key("heartbeat").key("server");
        if (text.has(server) && text.items(KeyPath.of("sources")).size() > 1) {
            report(
                    text.line(server),
                    "One server cannot take the heartbeats of several sources.",
                    "Remove it, or give each source a task of its own.");
        }
        KeyPath check = stream.key("check");
        if (isOn(check) && isOn(stream.key("two-way"))) {
            report(
                    text.line(check),
                    "With two-way, applications write to the target, and the inline check would take their rows for mismatches.",
                    "Remove check, and use verify.");
        }
    }

    private void value(Node node, Key key, Key.Kind kind, KeyPath path, int line) {
        if (kind instanceof Key.Section section) {
            if (node instanceof MappingNode) {
                section(node, section, path, line);
            } else {
                report(
                        line,
                        "There must be keys under " + path + ", each as key: value.",
                        "Its keys are " + String.join(", ", names(section)) + ".");
            }
        } else if (kind instanceof Key.Items list) {
            items(node, key, list, path, line);
        } else if (Nodes.isEmpty(node)) {
            report(line, "The item " + path + " is empty.", "Give it a value, or remove it.");
        } else if (node instanceof ScalarNode scalar
                && scalar.isPlain()
                && scalar.getValue().matches("(?s)[“”„‘’].*")) {
            // They would silently become part of a password, a name or each row's prefix.
            report(
                    Nodes.line(node),
                    "The value of " + key.name() + " starts with a curly quote, which is no quote to YAML.",
                    "Use straight quotes. If the curly ones are part of the value, put straight ones around them.");
        } else if (node instanceof ScalarNode scalar) {
            try {
                Values.check(key.name(), kind, scalar.getValue(), text.origin());
            } catch (CrossdockException e) {
                e.problems().forEach(problem -> report(Nodes.line(node), problem.cause(), problem.remedy()));
            }
        } else {
            report(
                    line,
                    "There must be a single value at " + path + ".",
                    "Put it in quotes if it starts with [ or {, or holds a colon.");
        }
    }

    private void items(Node node, Key key, Key.Items list, KeyPath path, int line) {
        List<Node> items = Nodes.items(node);
        if (node instanceof MappingNode) {
            report(line, "There must be a list under " + path + ".", "Start each item with a dash and a space.");
        } else if (items.isEmpty() && key.required()) {
            report(line, "The list " + path + " is empty.", key.help());
        }
        for (int i = 0; i < items.size(); i++) {
            value(items.get(i), key, list.item(), path.item(i), Nodes.line(items.get(i)));
        }
    }

    private void section(Node node, Key.Section section, KeyPath path, int line) {
        Map<String, Integer> seen = new HashMap<>();
        Set<String> misspelt = new HashSet<>();
        for (NodeTuple entry : Nodes.entries(node)) {
            int at = Nodes.line(entry.getKeyNode());
            Key key = section.key(Nodes.name(entry)).orElse(null);
            if (key == null) {
                unknown(entry, section, path, Nodes.inBrackets(node)).ifPresent(misspelt::add);
            } else if (seen.putIfAbsent(key.name(), at) != null) {
                report(
                        at,
                        "The key " + key.name() + " is given twice; the first is at line " + seen.get(key.name()) + ".",
                        "Keep one of them.");
            } else if (!Nodes.isEmpty(entry.getValueNode())) {
                value(entry.getValueNode(), key, key.kind(), path.key(key.name()), at);
            } else if (key.required()) {
                report(at, "The key " + key.name() + " has no value.", key.help());
            }
        }
        misspeltTables |= misspelt.contains("tables");
        for (Key key : section.keys()) {
            if (key.required() && !seen.containsKey(key.name()) && !misspelt.contains(key.name())) {
                report(line, "The key " + key.name() + " is missing" + within(path) + ".", "Add it. " + key.help());
            }
        }
    }

    /** Returns the key that was surely meant, so that it is not also reported as missing. */
    private Optional<String> unknown(NodeTuple entry, Key.Section section, KeyPath path, boolean inBraces) {
        String name = Nodes.name(entry);
        int line = Nodes.line(entry.getKeyNode());
        String known = "The keys here are " + String.join(", ", names(section)) + ".";
        if (name.startsWith("\u00a0")) {
            report(line, "The line is indented with no-break spaces.", "Replace them with plain spaces.");
            return Optional.empty();
        }
        // Within braces, the tail of an unquoted password reads as a key without a value.
        boolean mayBeSecret = inBraces && Nodes.isEmpty(entry.getValueNode());
        if (mayBeSecret || !name.matches("[\\p{L}\\w .<-]{1,40}")) {
            report(
                    line,
                    "There is an unknown key" + within(path) + ".",
                    "Put a space after each key's colon, and quotes around a value that holds a comma. " + known);
            return Optional.empty();
        }
        String nearest = Spelling.nearest(name, names(section));
        boolean close = Spelling.distance(name.toLowerCase(Locale.ROOT), nearest) <= 2;
        report(
                line,
                "The key " + name + " is unknown" + within(path) + ".",
                close ? "Did you mean " + nearest + "?" : "The nearest known key is " + nearest + ". " + known);
        return close ? Optional.of(nearest) : Optional.empty();
    }

    private void sourceIds() {
        Set<String> seen = new HashSet<>();
        for (KeyPath source : text.items(KeyPath.of("sources"))) {
            KeyPath id = source.key("id");
            if (text.value(id)
                    .filter(name -> !seen.add(name.toLowerCase(Locale.ROOT)))
                    .isPresent()) {
                report(text.line(id), "An earlier source has the same id.", "Give each source its own.");
            }
        }
    }

    private void encryption(KeyPath server) {
        if (text.has(server.key("tls-ca")) && is(server.key("tls"), "off")) {
            report(
                    text.line(server.key("tls-ca")),
                    "The key tls-ca asks for a checked certificate, but tls is off.",
                    "Remove one of them.");
        }
    }

    private void start(KeyPath start) {
        String keys = Stream.of("binlog", "gtids", "timestamp", "resume-token", "slot", "publication", "lsn")
                .filter(key -> text.has(start.key(key)))
                .collect(joining(" "));
        if (keys.isEmpty()) {
            return;
        }
        if (!is(KeyPath.of("mode"), "incremental")) {
            report(
                    text.line(start),
                    "A task that copies takes its start from the copy.",
                    "Set mode to incremental, or remove start.");
        } else if (!keys.matches("binlog|gtids|timestamp|resume-token|slot publication( lsn)?")) {
            report(
                    text.line(start),
                    "The keys under start do not name one place.",
                    "Give either binlog, or gtids, or timestamp, or resume-token, or slot and publication with an optional lsn.");
        }
    }

    private void copy(KeyPath copy) {
        TaskKeys.CHUNK_SIZES.stream()
                .map(copy::key)
                .filter(text::has)
                .skip(1)
                .forEach(key -> report(
                        text.line(key),
                        "The keys chunk-rows, chunk-mb and chunks all set the size of a chunk.",
                        "Keep one of them."));
        if (!is(KeyPath.of("mode"), "full") && !is(KeyPath.of("mode"), "verify")) {
            if (is(copy.key("content"), "schema")) {
                report(
                        text.line(copy.key("content")),
                        "With copy.content as it is, the target lacks rows that a stream would change.",
                        "Set mode to full, or remove the key.");
            }
            if (is(copy.key("existing"), "append")) {
                report(
                        text.line(copy.key("existing")),
                        "A stream could not tell appended rows from those that were there.",
                        "Set mode to full, or existing to upsert.");
            }
        }
    }

    boolean is(KeyPath key, String word) {
        return text.value(key).orElse("").strip().equalsIgnoreCase(word);
    }

    boolean isOn(KeyPath flag) {
        return text.value(flag).flatMap(Values::asFlag).orElse(false);
    }

    private static List<String> names(Key.Section section) {
        return section.keys().stream().map(Key::name).toList();
    }

    private static String within(KeyPath path) {
        return path.steps().isEmpty() ? "" : " in " + path;
    }

    void report(int line, String cause, String remedy) {
        findings.add(new Finding(line, cause, remedy));
    }
}
