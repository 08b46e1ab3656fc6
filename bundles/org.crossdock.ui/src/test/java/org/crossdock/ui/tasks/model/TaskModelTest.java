package org.crossdock.ui.tasks.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.spi.Tls;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.task.Password;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.TableFilter;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.task.file.Key;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskEdits;
import org.crossdock.task.file.TaskFile;
import org.crossdock.task.file.TaskKeys;
import org.crossdock.task.file.TaskText;
import org.crossdock.task.file.Urls;
import org.crossdock.ui.browser.Node;
import org.crossdock.ui.connections.Connection;
import org.junit.jupiter.api.Test;

class TaskModelTest {
    private static final Path FILE = Path.of("task.yaml");
    private static final TableName ORDERS = new TableName("shop", "orders");
    private static final String TEXT = """
            version: 1
            name: shop
            sources:
              - id: main # the old one
                url: mysql://app@db1
                password: ${env:OLD}
            target:
              url: postgresql://app@pg/shop
            tables:
              include: ["shop*.*"]
            """;

    private static Connection connection(String url) {
        return new Connection("id", "db", new ServerSpec(Urls.parse(url), new Password.None(), Tls.DEFAULT), false);
    }

    @Test
    void ticksChangeExactlyTheTablesThatAreTicked() {
        List<TableName> tables = Stream.of("a", "a.b", "*")
                .flatMap(namespace -> Stream.of("x", "x*", "y.z").map(name -> new TableName(namespace, name)))
                .toList();
        Random random = new Random(1);
        Set<TableName> ticked = new HashSet<>();
        String text = TaskEdits.remove(TEXT, KeyPath.of("tables"));
        for (int step = 0; step < 300; step++) {
            TableName table = tables.get(random.nextInt(tables.size()));
            boolean whole = random.nextInt(4) == 0;
            boolean on = random.nextBoolean();
            Connection server = connection("mysql://db");
            Node node = whole
                    ? new Node.Namespace(server, table.namespace())
                    : new Node.Leaf(server, new TableSummary(table, 0, 0));
            text = TableChoice.edit(text, FILE, "main", filter -> TableChoice.tick(filter, List.of(node), on));
            tables.stream()
                    .filter(other -> whole ? other.namespace().equals(table.namespace()) : other.equals(table))
                    .forEach(on ? ticked::add : ticked::remove);

            TableFilter filter =
                    TableChoice.tryToRead(TaskText.of(text, FILE), "main").orElseThrow();
            assertThat(tables.stream().filter(filter::selects)).as(text).containsExactlyInAnyOrderElementsOf(ticked);
        }
    }

    @Test
    void aTickDoesNotUndoATypedExclusion() {
        TableFilter filter =
                new TableFilter(List.of(TablePattern.parse("shop.*")), List.of(TablePattern.parse("shop.ord*")));
        assertThatThrownBy(() -> TableChoice.add(filter, List.of(TablePattern.of(ORDERS))))
                .hasMessageContaining("shop.ord* excludes it");
    }

    @Test
    void aTableGoesIntoThePatternsThatHoldForItsSource() {
        String text = TEXT.replace(
                "target:", "  - {id: own, url: mysql://app@db2, tables: {include: [crm.people]}}\ntarget:");
        TableName leads = new TableName("crm", "leads");

        Task added = TaskFile.parse(TableChoice.include(text, FILE, List.of("own"), leads), FILE);
        assertThat(added.forSource("own").tables().selects(leads)).isTrue();
        assertThat(added.forSource("main").tables().selects(leads)).isFalse();
        assertThat(TaskFile.parse(
                        TableChoice.addFrom(text, FILE, connection("mysql://app@db2"), List.of(TablePattern.of(leads))),
                        FILE))
                .isEqualTo(added);
        assertThatThrownBy(() -> TableChoice.include(TEXT + "  within: [shop.*]\n", FILE, List.of("main"), leads))
                .hasMessageContaining("tables.within");
    }

    @Test
    void tablesOfAnotherServerBringItsSource() {
        Task task = TaskFile.parse(
                TableChoice.addFrom(TEXT, FILE, connection("mysql://app@db2"), List.of(TablePattern.allOf("crm"))),
                FILE);

        assertThat(task.sources()).extracting(SourceSpec::id).containsExactly("main", "source2");
        assertThat(task.tables().include()).map(Object::toString).containsExactly("shop*.*", "crm.*");
    }

    @Test
    void anotherConnectionKeepsTheIdAndDropsTheOldPassword() {
        assertThat(Sources.use(TEXT, Sources.LIST.item(0), connection("mysql://app@db2")))
                .contains("id: main # the old one", "mysql://app@db2")
                .doesNotContain("OLD");
    }

    @Test
    void aColumnsOwnRuleGoesAheadOfAWiderOne() {
        Column note = new Column("note", ValueType.of(ValueType.Kind.TEXT), "text", true, Filler.NONE, "", "");
        ColumnMapping column = new ColumnMapping("main", ORDERS, note, Optional.of(note), Optional.empty(), false);
        assertThat(column.edit(column.edit(TEXT, FILE, false, "remark", ""), FILE, false, " ", ""))
                .isEqualTo(TEXT);

        String wide = TEXT + "columns:\n  - {table: \"*.*\", column: note, drop: true}\n";
        String renamed = column.edit(wide, FILE, false, "remark", "");
        assertThat(TaskFile.parse(renamed, FILE)
                        .ruleFor(ORDERS, "note")
                        .orElseThrow()
                        .rename())
                .contains("remark");
        Task kept = TaskFile.parse(column.edit(renamed, FILE, false, "", ""), FILE);
        assertThat(kept.ruleFor(ORDERS, "note").orElseThrow().drop()).isFalse();
        assertThat(kept.ruleFor(new TableName("shop", "other"), "note")
                        .orElseThrow()
                        .drop())
                .isTrue();
    }

    @Test
    void shardsFanInToTheirRoute() {
        Task task = TaskFile.parse(TEXT + "routes:\n  - {from: \"shop*.*\", to: \"shop.*\"}\n", FILE);
        List<Routing.Row> rows = IntStream.range(0, 16)
                .mapToObj(shard -> Routing.row(
                                task, "main", new TableSummary(new TableName("shop" + shard, "orders"), 1, 1))
                        .orElseThrow())
                .toList();
        Flow flow = Flow.of(
                task, new Routing(rows, true, List.of()), (name, server) -> new Connection(name, name, server, false));

        assertThat(flow.stages().get(1).boxes())
                .extracting(Flow.Box::title)
                .containsExactly("shop0", "shop1", "shop2", "shop3", "12 more");
        Flow.Box route = flow.stages().get(2).boxes().get(0);
        assertThat(route.detail()).isEqualTo("16 tables, sharing 1 target");
        assertThat(flow.lines()).filteredOn(line -> line.to().equals(route)).hasSize(Flow.MOST_BOXES);
    }

    @Test
    void everyKeyHasAForm() {
        TaskText yaml = TaskText.of(TEXT, FILE);
        Stream<String> plain = Outline.options(yaml).get(0).keys().stream().map(Key::name);
        Stream<String> sections = Stream.concat(Outline.options(yaml).stream().skip(1), Outline.replicas(yaml).stream())
                .map(entry -> entry.path().toString().replaceAll("\\[.*", ""));
        Stream<String> lists = Stream.of(Outline.RuleList.values())
                .map(list -> list.under(KeyPath.ROOT).toString())
                .filter(path -> !path.contains("."));

        assertThat(Stream.of(plain, sections, lists, Stream.of("tables")).flatMap(names -> names))
                .containsExactlyInAnyOrderElementsOf(
                        TaskKeys.ROOT.keys().stream().map(Key::name).toList());
    }

    @Test
    void aFormWritesNoPassword() {
        Key password = TaskKeys.find(KeyPath.of("target.password")).orElseThrow();

        assertThat(Outline.objection(password, "hunter2")).isPresent();
        assertThat(Outline.objection(password, "${env:PASSWORD}")).isEmpty();
        assertThat(Outline.objection(TaskKeys.find(KeyPath.of("target.url")).orElseThrow(), "mysql://app:hunter2@db"))
                .isPresent();
    }

    @Test
    void completionFollowsIndentation() {
        Function<String, List<String>> offered =
                text -> Completion.at(text, text.length(), List.of("mysql://app@db1")).stream()
                        .map(Completion::label)
                        .toList();

        assertThat(offered.apply("")).contains("version", "sources");
        assertThat(offered.apply("mode: i")).containsExactly("incremental");
        assertThat(offered.apply("sources:\r\n- id: a\r\n  # note\r\n  ssh:\r\n    k"))
                .containsExactly("key", "known-hosts");
        assertThat(offered.apply("sources:\n  - id: a\n    ssh:\n      host: b\n  - u"))
                .containsExactly("url");
        assertThat(offered.apply("target:\n  url: my")).containsExactly("mysql://app@db1");
        assertThat(offered.apply("# mo")).isEmpty();
    }

    @Test
    void aHashInQuotesIsNoComment() {
        String line = "  - to: \"a #b\" # why: 1";
        assertThat(YamlTokens.of(line))
                .map(token -> token.kind() + " " + line.substring(token.start(), token.start() + token.length()))
                .containsExactly("KEY to", "STRING \"a #b\"", "COMMENT # why: 1");
    }
}
