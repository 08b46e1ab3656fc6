package org.crossdock.task.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.crossdock.spi.Tls;
import org.crossdock.spi.source.Start;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.Task;
import org.crossdock.task.formats.read.Finding.Fate;
import org.crossdock.task.formats.write.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApeDtsTest extends Samples {
    private Translation ape(String kind, String... changes) {
        return translate(example("ape-dts/" + kind + ".ini", changes));
    }

    @ParameterizedTest
    @CsvSource({
        "struct, struct, RUN, content: schema",
        "struct, check, VERIFY, content: schema",
        "struct, check, VERIFY, mode: verify",
        "snapshot, write, RUN, content: data existing: upsert",
        "snapshot, check, VERIFY, existing: upsert",
        "snapshot, check, VERIFY, mode: verify",
        "check_log, write, REPAIR, mode: verify",
        "check_log, write, REPAIR, existing: upsert",
        "check_log, check, VERIFY, mode: verify"
    })
    void tellsTheKindOfTask(String extractType, String sinkType, Job job, String keys) {
        Translation translation = ape("check", "=check", "=" + sinkType, "=snapshot", "=" + extractType);
        assertThat(translation.job()).isEqualTo(job);
        assertThat(flat(translation)).contains(keys);
        assertThat(keys(translation, Fate.WARNING)).isEmpty();
    }

    @Test
    void aSectionAsksForAPrecheckOrAVerification() {
        Translation precheck = ape("snapshot", "[filter]", "[precheck]\ndo_struct_init=true\ndo_cdc=true\n[filter]");
        assertThat(precheck.job()).isEqualTo(Job.CHECK);
        assertThat(flat(precheck)).contains("mode: all", "content: all", "check-only: true");
        assertThat(precheck.task().forSource("main").checkOnly()).isTrue();
        assertThat(ape("snapshot", "[filter]", "[checker]\n[filter]").job()).isEqualTo(Job.RUN_AND_VERIFY);
    }

    @Test
    void aColumnMayBeCalledLikeAKeyOfAnotherFormat() {

        String router =
                "[router]\ncol_map=json:[{\"db\":\"a\",\"tb\":\"b\",\"col_map\":{\"input\":\"x\",\"sources\":\"y\"}}]\n";
        assertThat(flat(ape("struct", "[filter]", router + "[filter]"))).contains("column: input", "column: sources");
    }

    @Test
    void translatesAStream() {
        assertThat(flat(ape("cdc")))
                .contains(
                        "slot: billing publication: billing_publication_for_all_tables optional: true",
                        "check: true",
                        "schema-changes: apply writers: 8 batch-rows: 16000 checkpoint-interval: 10",
                        "ignore: - ddl");
        assertThat(flat(ape(
                        "cdc",
                        "db_type=pg\nurl=postgres",
                        "db_type=mysql\nbinlog_filename=bin.000003\nbinlog_position=0\nurl=mysql",
                        "insert,update,delete",
                        "insert\ndo_ddls=create_table,alter_table")))
                .contains(
                        "binlog: bin.000003:4",
                        "schema-changes: apply",
                        "ignore: - update - delete",
                        "- drop-table - rename-table");
    }

    @Test
    void aStreamKeepsItsNameWhenItsFilterOrPasswordChanges() {
        assertThat(ape("cdc", "do_dbs=public", "do_dbs=public,more", PASSWORD, "new")
                        .task()
                        .name())
                .isEqualTo(ape("cdc").task().name())
                .isNotEqualTo(ape("cdc", "slot_name=billing", "slot_name=other")
                        .task()
                        .name());
    }

    @Test
    void readsNamesRoutesAndColumns() {
        Translation translation = ape("snapshot", "do_dbs=public", """
                do_tbs="a;b"."c.*", r#s\\d{1,2}#.t?,public.*,
                ignore_cols=json:[{"db":"public","tb":"t","ignore_cols":["x"]}]
                where_conditions=json:[{"db":"public","tb":"t","condition":"n > 1"}]""", "[parallelizer]", """
                [router]
                db_map=public:copy
                tb_map=public.t:other."U"
                col_map=json:[{"db":"public","tb":"t","col_map":{"y":"z"}}]
                [parallelizer]""");
        Task task = translation.task();
        assertThat(selected(task, "a;b.c.*", "a;b.c.d", "s12.t", "s1.tx", "s123.t", "s1.txx", "public.tmp_1"))
                .containsExactly("a;b.c.*", "s12.t", "s1.tx");
        assertThat(Stream.of("public.t", "public.v").map(name -> task.route(table(name))))
                .containsExactly(table("other.U"), table("copy.v"));
        assertThat(flat(translation)).contains("column: x drop: true", "column: y rename: z", "where: \"n > 1\"");
        assertThat(keys(translation, Fate.WARNING)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"p%40ss%, p@ss%", "a@b:c/d?e#f+g, a@b:c/d?e#f+g"})
    void takesThePasswordOutOfAUrl(String written, String meant) {
        ServerSpec source = ape(
                        "check",
                        PASSWORD,
                        written,
                        "/billing",
                        "/billing?sslmode=disable&options[statement_timeout]=10s")
                .task()
                .sources()
                .get(0)
                .server();
        assertThat(source.password().resolve().reveal()).isEqualTo(meant);
        assertThat(source.address().toString()).isEqualTo("postgresql://app@pg1:5432/billing");
        assertThat(source.tls().mode()).isEqualTo(Tls.Mode.OFF);
    }

    @Test
    void translatesMongo() {
        String text = """
                [extractor]
                db_type=mongo
                extract_type=cdc
                url=mongodb://ape:secret@old:27017/?replicaSet=rs0&authSource=users
                source=op_log
                start_timestamp=1546300800
                [sinker]
                db_type=mongo
                sink_type=write
                url=mongodb+srv://new.example.com/?retryWrites=true&w=majority
                [filter]
                do_dbs=shop
                do_events=insert,update,delete
                [parallelizer]
                parallel_type=mongo
                """;
        SourceSpec source = translate(text).task().sources().get(0);
        assertThat(source.server().address()).hasToString("mongodb://ape@old:27017/users?replicaSet=rs0");
        assertThat(translate(text.replace("source=op_log", "is_direct_connection=true"))
                        .task()
                        .sources()
                        .get(0)
                        .server()
                        .address())
                .hasToString("mongodb://ape@old:27017/users");
        assertThat(source.start()).contains(new Start.Timestamp("1546300800"));
        assertThat(translate(text.replace("source=op_log", "resume_token={\"_data\":\"8263\"}"))
                        .task()
                        .sources()
                        .get(0)
                        .start())
                .contains(new Start.Token("{\"_data\":\"8263\"}"));
    }

    @Test
    void translatesRedis() {
        String text = example("ape-dts/snapshot.ini", "do_dbs=public", "do_dbs=0")
                .replace("=pg", "=redis")
                .replace("postgres://app", "redis://")
                .replace("/billing", "");
        assertThat(flat(translate(text))).contains("url: redis://pg1:5432 password:");
        String streaming = text.replace("extract_type=snapshot", "extract_type=snapshot_and_cdc")
                .replace("do_dbs=0", "do_dbs=0\nignore_cmds=flushall,flushdb");
        Task task = translate(streaming.replace("sink_type=write", "method=rewrite"))
                .task();
        assertThat(task.keys().ignoredCommands()).containsExactly("flushall", "flushdb");
        assertThat(task.rules().events()).isEmpty();
        assertRefused(
                translate(text.replace("sink_type=write", "is_cluster=true")), "sinker.is_cluster", "Redis Cluster");
        assertRefused(
                translate(streaming.replace("[extractor]", "[extractor]\nrepl_id=abc")),
                "extractor.repl_id",
                "begins now");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rdb_merge         | serial                             | parallelizer.parallel_type | inline check needs
            from_target       | from_log                           | resumer.resume_type        | inline check needs
            extract_type=cdc  | extract_type=snapshot              | extractor.extract_type     | inline check needs
            sink_type=write   | sink_type=sql                      | sinker.sink_type           | sql
            db_type=pg        | db_type=mssql                      | extractor.db_type          | mssql
            [resumer]         | [processor]~lua_code_file=a.lua    | processor.lua_code_file    | Lua
            slot_name=billing | end_time_utc=2024-01-01 00:00:00   | extractor.end_time_utc     | time
            do_dbs=public     | do_dbs=public # the shop           | filter.do_dbs              | comments
            do_dbs=public     | do_dbs=                            | filter.do_tbs              | selects anything
            do_dbs=public     | do_dbs=a~do_dbs=b                  | filter.do_dbs              | twice
            slot_name=billing | slot_name=billing ; ours           | extractor.slot_name        | no comment
            do_events=insert  | do_dcls=grant                      | filter.do_dcls             | privileges
            /billing          | /billing?sslpassword=change-me     | extractor.url              | sslpassword
            """)
    void refusesByName(String from, String to, String key, String words) {
        assertRefused(ape("cdc", from, to.replace('~', '\n')), key, words);
    }
}
