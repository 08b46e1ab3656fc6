package org.crossdock.task.formats.read;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.dataformat.toml.TomlFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.task.TextFiles;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.YamlSyntax;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Parses YAML, TOML, JSON and INI. The parsers' own messages quote the text, which may hold a password, so none is passed on. */
public final class Documents {
    private static final int DEEPEST = 32;
    private static final int MOST_VALUES = 100_000;
    private static final Fragment EMPTY = new Fragment.Value("");

    private final Path file;
    private int values;
    private long characters;

    private Documents(Path file) {
        this.file = file;
    }

    public static Setting yaml(Path file, String text) {
        Node root = YamlSyntax.composeWithAnchors(text, file);
        return Setting.root(file, root == null ? EMPTY : new Documents(file).tree(root, 0));
    }

    public static Setting toml(Path file, String text) {
        return Setting.root(
                file,
                new Documents(file)
                        .parse(new TomlFactory(), "TOML", text.lines().collect(joining("\n"))));
    }

    public static Setting json(Path file, String text) {
        return Setting.root(file, new Documents(file).parseJson(text));
    }

    public static Setting ini(Path file, String text) {
        return Setting.root(file, new Ini(file).parse(text, MOST_VALUES));
    }

    /** The items of a value that is JSON after a prefix. */
    public static List<Setting> embeddedJson(Setting setting, String prefix) {
        return setting.as(text -> {
                    if (!text.startsWith(prefix)) {
                        throw Setting.objection(
                                "It does not start with " + prefix + ".", "Write " + prefix + " before the list.");
                    }
                    setting.hold(new Documents(setting.file()).parseJson(text.substring(prefix.length())));
                    return setting.items();
                })
                .orElse(List.of());
    }

    /** .NET's configuration takes comments and trailing commas. */
    private Fragment parseJson(String text) {
        return parse(
                JsonFactory.builder()
                        .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                        .build(),
                "JSON",
                text);
    }

    private Fragment parse(JsonFactory factory, String syntax, String text) {
        try (JsonParser parser = factory.createParser(text)) {
            Fragment root = parser.nextToken() == null ? EMPTY : tree(parser, 0);
            if (parser.nextToken() != null) {
                throw malformed(syntax, text, parser.currentTokenLocation());
            }
            return root;
        } catch (StreamConstraintsException e) {
            throw tooLarge(file);
        } catch (JsonProcessingException e) {
            throw malformed(syntax, text, Objects.requireNonNullElse(e.getLocation(), JsonLocation.NA));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private CrossdockException malformed(String syntax, String text, JsonLocation place) {
        int number = Math.max(1, place.getLineNr());
        String line = text.lines().skip(number - 1).findFirst().orElse("");
        String remedy = line.startsWith("```")
                ? "Remove the Markdown code fence."
                : line.contains("\u00a0")
                        ? "Replace the line's no-break spaces with plain ones."
                        : "Look there for a missing comma, bracket or straight quote, a single backslash within double quotes, or a key that is given twice.";
        return new Problem(
                        Problem.Code.BAD_TASK,
                        file + ":" + number,
                        "The " + syntax + " is not valid at column " + Math.max(1, place.getColumnNr()) + ".",
                        remedy)
                .exception();
    }

    private Fragment tree(JsonParser parser, int depth) throws IOException {
        count(depth);
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            List<Map.Entry<String, Fragment>> entries = new ArrayList<>();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                entries.add(Map.entry(key, tree(parser, depth + 1)));
            }
            return new Fragment.Keys(entries);
        }
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<Fragment> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(tree(parser, depth + 1));
            }
            return new Fragment.Items(items);
        }
        return parser.hasToken(JsonToken.VALUE_NULL) ? EMPTY : new Fragment.Value(parser.getText());
    }

    private Fragment tree(Node node, int depth) {
        characters += node instanceof ScalarNode scalar ? scalar.getValue().length() : 0;
        count(depth);
        if (node instanceof SequenceNode list) {
            return new Fragment.Items(
                    list.getValue().stream().map(item -> tree(item, depth + 1)).toList());
        }
        if (node instanceof MappingNode mapping) {
            return keys(mapping, depth);
        }
        return node.getTag().equals(Tag.NULL) ? EMPTY : new Fragment.Value(((ScalarNode) node).getValue());
    }

    /** What {@code <<} merges in yields to the mapping's own keys. */
    private Fragment keys(MappingNode mapping, int depth) {
        List<Map.Entry<String, Fragment>> entries = new ArrayList<>();
        List<Map.Entry<String, Fragment>> merged = new ArrayList<>();
        for (NodeTuple entry : mapping.getValue()) {
            Fragment value = tree(entry.getValueNode(), depth + 1);
            if (entry.getKeyNode().getTag().equals(Tag.MERGE) && value instanceof Fragment.Keys inherited) {
                merged.addAll(inherited.entries());
            } else {
                entries.add(Map.entry(entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "", value));
            }
        }
        Set<String> names = entries.stream().map(Map.Entry::getKey).collect(Collectors.toCollection(HashSet::new));
        merged.stream().filter(entry -> names.add(entry.getKey())).forEach(entries::add);
        return new Fragment.Keys(entries);
    }

    /** An alias counts each time that it is used. */
    private void count(int depth) {
        if (depth > DEEPEST || ++values > MOST_VALUES || characters > TextFiles.LIMIT) {
            throw tooLarge(file);
        }
    }

    static CrossdockException tooLarge(Path file) {
        return new Problem(
                        Problem.Code.BAD_TASK,
                        file.toString(),
                        "The file is nested more than " + DEEPEST + " deep, or holds more than " + MOST_VALUES
                                + " values or too long a text.",
                        "Check that this is the right file.")
                .exception();
    }
}
