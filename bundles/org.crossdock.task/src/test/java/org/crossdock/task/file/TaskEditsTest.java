package org.crossdock.task.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.crossdock.task.file.Samples.SHOP;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.crossdock.spi.CrossdockException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;

class TaskEditsTest {
    private static final KeyPath INCLUDE = KeyPath.of("tables.include");
    private static final KeyPath ROUTES = KeyPath.of("routes");

    @Test
    void settingAValueChangesNothingElse() {
        String edited = TaskEdits.set(SHOP, KeyPath.of("name"), "store");
        assertThat(edited).isEqualTo(SHOP.replace("name: shop", "name: store"));
        assertThat(TextChange.between(SHOP, edited)).isEqualTo(new TextChange(SHOP.indexOf("hop   #"), 3, "tore"));
    }

    @Test
    void aNewKeyTakesItsUsualPlaceAndTheFilesLineEnds() {
        String windows = SHOP.replace("\n", "\r\n");
        String edited = TaskEdits.set(
                TaskEdits.set(windows, KeyPath.of("mode"), "full"), KeyPath.of("sources[0].ssh.host"), "gate");
        assertThat(edited)
                .isEqualTo(windows.replace("sources:", "mode: full\r\nsources:")
                        .replace("target:", "    ssh:\r\n      host: gate\r\ntarget:"));
    }

    @Test
    void removingTheLastKeyOfASectionRemovesTheSection() {
        KeyPath workers = KeyPath.of("copy.workers");
        assertThat(TaskEdits.set(SHOP, workers, "8")).isEqualTo(SHOP + "copy:\n  workers: 8\n");
        assertThat(TaskEdits.remove(TaskEdits.set(SHOP, workers, "8"), workers)).isEqualTo(SHOP);
    }

    @Test
    void anItemMovesWithItsComments() {
        String first = "  # people\n  - from: a.b # one\n    to: c.d\n";
        String second = "  - {from: e.f, to: g.h} # two\n";
        assertThat(TaskEdits.move("routes:\n" + first + second + "# end\n", ROUTES, 0, 1))
                .isEqualTo("routes:\n" + second + first + "# end\n");
    }

    @Test
    void aListKeepsItsStyleAndTheCommentsOfWhatStays() {
        List<String> wanted = List.of("a.b", "e.*");
        assertThat(TaskEdits.setMembers("tables:\n  include: [a.b, c.d] # all\n", INCLUDE, wanted))
                .isEqualTo("tables:\n  include: [a.b, \"e.*\"] # all\n");
        assertThat(TaskEdits.setMembers("tables:\n  include:\n  - a.b # kept\n  - c.d # gone\n", INCLUDE, wanted))
                .isEqualTo("tables:\n  include:\n  - a.b # kept\n  - \"e.*\"\n");
    }

    @Test
    void tenThousandTablesAreSetInOneEdit() {
        List<String> names =
                IntStream.range(0, 10_000).mapToObj(i -> "shop.t" + i).toList();
        String edited =
                TaskEdits.setMembers(TaskEdits.setMembers(SHOP, INCLUDE, names), INCLUDE, names.subList(5000, 10_000));
        assertThat(Samples.parse(edited).tables().include())
                .map(Object::toString)
                .isEqualTo(names.subList(5000, 10_000));
    }

    @Test
    void textThatIsNotYamlIsNotTouched() {
        assertThatThrownBy(() -> TaskEdits.set("name: [", KeyPath.of("mode"), "full"))
                .isInstanceOf(CrossdockException.class);
    }

    /** The same edits are made to plain maps and lists, and the YAML library must read the text as just those. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "# kept\n",
                "\ufeffname: a # kept 😀\r\ntables:\r\n  include:\r\n  - a # one\r\n\r\n  # two\r\n  - b\r\nroutes:\r\n    -   from: a\r\n        # to\r\n        to: b",
                "name: >-\n  folded\n  text\n# kept\ntables: {include: [a, 'b', c,], exclude: [d]}\nroutes: [{from: a, to: b}, {from: c}]\n",
                "# kept\n{\n  \"name\": \"a\",\n  \"tables\": {\n    \"include\": [\n      \"a\", # one\n      \"b\" # two\n    ]\n  }\n}\n",
                "---\n# kept\nname: a\nroutes:\n  -\n    from: a\n  - # second\n    to: b\ntables:\n  include: [a\n    , b\n    , c]\n...\n"
            })
    void randomEditsMeanWhatTheySay(String start) {
        Random random = new Random(6);
        for (int round = 0; round < 150; round++) {
            Model model = new Model(start, random);
            for (int step = 0; step < 12; step++) {
                String before = model.text;
                model.edit();
                assertThat(load(model.text))
                        .as("%s%n-->%n%s", before, model.text)
                        .isEqualTo(model.root);
                assertThat(model.text).contains("# kept");
                TextChange change = TextChange.between(before, model.text);
                assertThat(new StringBuilder(before)
                                .replace(change.offset(), change.offset() + change.length(), change.replacement()))
                        .hasToString(model.text);
            }
        }
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> load(String text) {
        return (Map<String, Object>)
                Objects.requireNonNullElse(asText(new Yaml().compose(new StringReader(text))), new HashMap<>());
    }

    private static Object asText(Node node) {
        if (node instanceof MappingNode) {
            Map<String, Object> map = new HashMap<>();
            Nodes.entries(node)
                    .forEach(entry -> assertThat(map.put(Nodes.name(entry), asText(entry.getValueNode())))
                            .isNull());
            return map;
        }
        if (node instanceof SequenceNode list) {
            return new ArrayList<>(
                    list.getValue().stream().map(TaskEditsTest::asText).toList());
        }
        return node == null ? null : Nodes.text(node).orElse(null);
    }

    @SuppressWarnings("unchecked")
    private static final class Model {
        private final Random random;
        private final Map<String, Object> root;
        private String text;

        Model(String text, Random random) {
            this.text = text;
            this.random = random;
            this.root = load(text);
        }

        void edit() {
            String value = Samples.awkward(random);
            Map<String, Object> tables = (Map<String, Object>) root.computeIfAbsent("tables", key -> new HashMap<>());
            List<Object> include = (List<Object>) tables.computeIfAbsent("include", key -> new ArrayList<>());
            List<Object> routes = (List<Object>) root.computeIfAbsent("routes", key -> new ArrayList<>());
            boolean onRoutes = random.nextBoolean();
            List<Object> list = onRoutes ? routes : include;
            KeyPath path = onRoutes ? ROUTES : INCLUDE;
            int at = random.nextInt(Math.max(1, list.size()));
            switch (random.nextInt(list.isEmpty() ? 2 : 6)) {
                case 0 -> {
                    text = TaskEdits.set(text, KeyPath.of("name"), value);
                    root.put("name", value);
                }
                case 1 -> {
                    text = TaskEdits.add(
                            text,
                            path,
                            onRoutes ? Fragment.Keys.NONE.with("from", value).with("to", "x") : Fragment.of(value));
                    list.add(onRoutes ? new HashMap<>(Map.of("from", value, "to", "x")) : value);
                }
                case 2 -> {
                    text = TaskEdits.remove(text, path.item(at));
                    list.remove(at);
                }
                case 3 -> {
                    int to = random.nextInt(list.size());
                    text = TaskEdits.move(text, path, at, to);
                    list.add(to, list.remove(at));
                }
                default -> {
                    if (onRoutes) {
                        editRoute((Map<String, Object>) list.get(at), path.item(at), value);
                    } else {
                        setMembers(list, value);
                    }
                }
            }
            tables.remove("include", List.of());
            root.remove("tables", Map.of());
            root.remove("routes", List.of());
        }

        private void editRoute(Map<String, Object> route, KeyPath path, String value) {
            String key = random.nextBoolean() ? "from" : "to";
            if (random.nextBoolean()) {
                text = TaskEdits.set(text, path.key(key), value);
                route.put(key, value);
            } else {
                text = TaskEdits.remove(text, path.key(key));
                route.remove(key);
            }
        }

        private void setMembers(List<Object> list, String value) {
            if (random.nextBoolean() && !list.contains(value)) {
                list.add(value);
            }
            list.removeAll(list.stream().filter(item -> random.nextBoolean()).toList());
            List<String> wanted = list.stream().map(String.class::cast).toList();
            text = TaskEdits.setMembers(text, INCLUDE, wanted);
        }
    }
}
