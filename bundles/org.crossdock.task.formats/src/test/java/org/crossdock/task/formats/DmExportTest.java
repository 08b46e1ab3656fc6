package org.crossdock.task.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.crossdock.task.formats.dm.DmExport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DmExportTest extends Samples {
    private static final String SERVERS = """
            version: 1
            name: shop
            sources: [{id: main, url: "mysql://app@localhost:3307", password: change-me}]
            target: {url: "mysql://app@localhost"}
            """;

    private DmExport export(String text) {
        return DmExport.of(TaskFile.parse(text, folder), Path.of("shop.yaml"));
    }

    private Task readBack(DmExport export) {
        assertThat(export.files().toString()).doesNotContain(PASSWORD);
        return translate(
                        export.task(),
                        export.files().entrySet().stream()
                                .skip(1)
                                .map(file -> write(file.getKey(), file.getValue()))
                                .toArray(Path[]::new))
                .task();
    }

    @Test
    void aTaskOfDmComesBackWithTheSameEffect() {
        Task task = translate(
                        example("dm/task.yaml", "\"~^store_\\\\d+$\"", "\"store_*\""),
                        EXAMPLES.resolve("dm/east.yaml"),
                        EXAMPLES.resolve("dm/west.toml"))
                .task();
        DmExport export = DmExport.of(task, folder);
        Task back = readBack(export);
        for (String id : List.of("east", "west")) {
            assertThat(back.forSource(id).rules()).isEqualTo(task.forSource(id).rules());
        }
        assertThat(List.of(back.name(), back.mode(), back.copy(), back.stream()))
                .containsExactly(task.name(), task.mode(), task.copy(), task.stream());
        assertThat(export.warnings().toString()).contains("before version 6.6");
    }

    @Test
    void writesWhatDmsWildcardsLackAsRegularExpressions() {
        Task back = readBack(export(SERVERS + """
                mode: incremental
                tables: {include: ["s*p.a?", '/x\\d/.*_log']}
                routes: [{from: "s*p.*", to: "one.*"}]
                events: [{table: shop.t, ignore: [delete], old: "n > 1"}, {table: "shop.*", only-sql: [ADD]}]
                """));
        assertThat(selected(back, "shop.a?", "shop.ab", "shops.a?", "x1.my_log", "x12.my_log"))
                .containsExactly("shop.a?", "x1.my_log");
        assertThat(back.route(table("shop.a?"))).isEqualTo(table("one.a?"));
        assertThat(back.sources().get(0).server().address().toString()).isEqualTo("mysql://app@localhost:3307");
        assertThat(TaskFile.write(back)).contains("old: \"n > 1\"", "only-sql");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'columns: [{table: a.b, column: c, rename: d}]' | columns[0].rename
            'columns: [{table: a.b, column: c, drop: true}]' | columns[0].drop
            'rows: [{table: a.b, where: c = 1}]'            | rows
            'routes: [{from: "a.*", to: "b.old_*"}]'        | routes[0].to
            'copy: {existing: truncate}'                    | copy.existing
            'copy: {rows-per-second: 5}'                    | copy.rows-per-second
            'stream: {two-way: true}'                       | stream.two-way
            """)
    void namesWhatDmCannotExpress(String keys, String key) {
        assertThatThrownBy(() -> export(SERVERS + "tables: {include: [\"a.*\"]}\n" + keys))
                .hasMessageStartingWith("shop.yaml, " + key + ": DM ");
    }

    @Test
    void refusesOtherEnginesAndListsThatDmWouldReadOtherwise() {
        assertThatThrownBy(() -> export(SERVERS.replace("mysql://app@localhost\"", "postgresql://pg/shop\"")
                        + "tables: {include: [\"a.b*\"], exclude: [a.bc]}"))
                .hasMessageContainingAll("target.url: DM moves only", "tables.exclude: In DM");
    }
}
