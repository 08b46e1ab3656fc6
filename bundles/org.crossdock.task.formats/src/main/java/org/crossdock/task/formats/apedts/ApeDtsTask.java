package org.crossdock.task.formats.apedts;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Draft;
import org.crossdock.task.formats.write.Job;
import org.crossdock.task.formats.write.Options;
import org.crossdock.task.formats.write.TableChoice;

/** Translates what kind of task a file is, and how it is tuned. */
public final class ApeDtsTask {
    private static final String CHECKS_ALL = "Every row is compared.";

    private final Setting root;
    private final Setting extractor;
    private final Setting sinker;
    private final Draft draft = new Draft();
    private final Options task = draft.task();
    private final Kind kind;

    private ApeDtsTask(Setting root) {
        this.root = root;
        extractor = root.key("extractor");
        sinker = root.key("sinker");
        kind = root.key("precheck").isPresent()
                ? (root.key("precheck").key("do_cdc").require().flag(false) ? Kind.SNAPSHOT_AND_CDC : Kind.SNAPSHOT)
                : Kind.of(extractor.key("extract_type").require(), sinker.key("sink_type"));
    }

    public static Draft translate(Setting root) {
        return new ApeDtsTask(root).translate();
    }

    private Draft translate() {
        TableChoice tables = new TableChoice();
        ApeDtsServers servers = new ApeDtsServers(extractor, sinker, draft, kind);
        String endpoints = servers.translate(tables);
        name(endpoints);
        purpose(servers);
        new ApeDtsRules(
                        root.key("filter"),
                        root.key("router"),
                        task,
                        kind,
                        servers,
                        root.key("data_marker").isGiven())
                .translate(tables, extractor.key("partition_cols"));
        twoWay(root.key("data_marker"), tables);
        tuning();
        checking(servers.areRelational());
        progress(root.key("resumer"));
        root.key("processor").key("lua_code_file").lacks("Crossdock runs no Lua.");
        root.key("runtime").noEffect("Crossdock reports to standard error.", "log_dir", "log_level", "log4rs_file");
        root.noEffect("Crossdock opens no port. Its command status shows the figures.", "metrics");
        tables.writeTo(task);
        return draft.closeLeniently(root);
    }

    /** Each kind keeps progress of its own. A stream keeps its name, and so its position, when its filter changes. */
    private void name(String endpoints) {
        Setting id = root.key("global").key("task_id");
        List<Setting> identity = kind == Kind.CDC
                ? extractor.keys("server_id", "slot_name")
                : root.key("filter").keys("do_dbs", "do_tbs");
        String stem = id.text()
                .orElse("ape-dts-"
                        + Draft.nameAfter(
                                endpoints,
                                identity.get(0).exactText(),
                                identity.get(1).exactText()));
        task.set("name", stem + "-" + kind.name().toLowerCase(Locale.ROOT), id);
    }

    private void purpose(ApeDtsServers servers) {
        CopyOptions.Content rows = servers.areMongo() ? CopyOptions.Content.ALL : CopyOptions.Content.DATA;
        Setting precheck = root.key("precheck");
        Setting extractType = extractor.key("extract_type");
        Setting sinkType = sinker.key("sink_type");
        if (precheck.isPresent()) {
            Setting creates = precheck.key("do_struct_init").require();
            draft.askFor(Job.CHECK, precheck);
            task.set("check-only", true, precheck);
            task.set("mode", kind.mode(), precheck.key("do_cdc"));
            task.set("copy.content", creates.flag(false) ? CopyOptions.Content.ALL : rows, creates);
            Stream.of(extractType, sinkType).forEach(key -> key.noEffect("The file asks only for a precheck."));
        } else {
            draft.askFor(
                    kind == Kind.SNAPSHOT && root.key("checker").isPresent() ? Job.RUN_AND_VERIFY : kind.job(),
                    sinkType);
            task.set("mode", kind.mode(), extractType);
            task.set("copy.content", kind.isSchemaOnly() ? CopyOptions.Content.SCHEMA : rows, extractType);
        }
        Setting replace = sinker.key("replace");
        if (kind.mode().copies() && !kind.isSchemaOnly()) {
            boolean overwrites = replace.flag(true) || kind.job() != Job.RUN;
            task.set(
                    "copy.existing",
                    overwrites
                            ? CopyOptions.Existing.UPSERT
                            : kind.mode().streams() || !servers.areRelational()
                                    ? CopyOptions.Existing.REFUSE
                                    : CopyOptions.Existing.APPEND,
                    replace);
        } else if (kind == Kind.CDC && !replace.flag(true)) {
            replace.warn(
                    "An insert overwrites a row with the same key, where ape-dts would stop.",
                    "Remove the key if that is right.");
        }
        replace.equivalent("An insert overwrites a row with the same key.");
        sinker.key("conflict_policy").choice("interrupt", "ignore");
        sinker.equivalent("A table that exists is kept if it fits, and stops the task if not.", "conflict_policy");
        sinker.equivalent("The target's foreign keys do not act on migrated rows.", "disable_foreign_key_checks");
        extractor.equivalent("All rows are compared again, so no log of keys is read.", "check_log_dir");
    }

    private void twoWay(Setting marker, TableChoice tables) {
        if (!marker.isGiven() || !kind.mode().streams()) {
            marker.noEffect("Only a stream marks what it writes.");
            return;
        }
        String target = marker.key("dst_node").required();
        Setting ignored = marker.key("ignore_nodes");
        Setting passed = marker.key("do_nodes").require();
        if (!ApeDtsNames.words(ignored).stream().allMatch(target::equals)) {
            ignored.refuse(
                    "Crossdock passes over only what came from the task's own target.",
                    "Sync the nodes as a chain or a star of pairs.");
        } else if (!ignored.isGiven() && ApeDtsNames.words(passed).contains(target)) {
            passed.refuse("It sends the target's own changes back to it.", "Take dst_node out of it.");
        }
        task.set("stream.two-way", true, marker.key("dst_node"), passed);
        tables.exclude(ApeDtsNames.tables(marker.key("marker")), marker.key("marker"));
        marker.warn(
                "It becomes stream.two-way, which knows only Crossdock's own marks, and passes on what came from a third node.",
                "Run the opposite task with Crossdock too.");
    }

    private void tuning() {
        Setting parallelizer = root.key("parallelizer");
        Setting pipeline = root.key("pipeline");
        Setting writers = parallelizer.key("parallel_size");
        Setting older = root.key("runtime").key("tb_parallel_size");
        Setting readers =
                older.isGiven() && !extractor.key("parallel_size").isGiven() ? older : extractor.key("parallel_size");
        if (kind.mode().copies()) {
            task.set("copy.workers", withinConnections(Math.max(readers.count(1), writers.count(1))), readers, writers);
        }
        if (kind.mode().streams()) {
            task.set("stream.writers", withinConnections(writers.count(1)), writers);
            task.set("stream.batch-rows", pipeline.key("buffer_size").count(16_000), pipeline.key("buffer_size"));
            task.set(
                    "stream.checkpoint-interval",
                    pipeline.key("checkpoint_interval_secs").count(10),
                    pipeline.key("checkpoint_interval_secs"));
            least("stream.buffer-mb", 1, pipeline.key("buffer_memory_mb"));
        }
        least("copy.rows-per-second", 1, extractor.key("max_rps"), sinker.key("max_rps"));
        least("copy.kb-per-second", 1024, extractor.key("max_mbps"), sinker.key("max_mbps"));
        Stream.of(readers, older)
                .forEach(key ->
                        key.noEffect("It counts only for a copy, and only if the extractor has no parallel_size."));
        pipeline.noEffect(
                "A copy commits its progress with each chunk, and buffers by bytes.",
                "buffer_size",
                "buffer_memory_mb",
                "checkpoint_interval_secs");
        pipeline.equivalent("A batch is written as soon as the writers are free.", "batch_sink_interval_secs");
        pipeline.noEffect("It is for ape-dts's own counters.", "counter_time_window_secs", "counter_max_sub_count");
        pipeline.noEffect("As in ape-dts, only the extractor's and the sinker's count.", "max_rps");
        Stream.of(extractor, sinker)
                .forEach(side ->
                        side.equivalent("Rows are read and written in sets, which are sized in bytes.", "batch_size"));
        extractor.equivalent("Large tables are always cut into chunks.", "parallel_type");
        parallelType();
        parallelizer.equivalent("Changes are always folded by key, and shared out in a safe order.", "parallel_type");
    }

    private String parallelType() {
        return root.key("parallelizer")
                .key("parallel_type")
                .choice("serial", "snapshot", "rdb_merge", "rdb_partition", "rdb_check", "table", "mongo", "redis");
    }

    private String resumeType() {
        return root.key("resumer").key("resume_type").choice("dummy", "from_log", "from_target", "from_db");
    }

    private long withinConnections(long wanted) {
        List<Setting> limits = List.of(extractor.key("max_connections"), sinker.key("max_connections"));
        limits.forEach(limit -> limit.equivalent("There are no more workers than this."));
        return limits.stream().mapToLong(limit -> limit.count(10)).reduce(wanted, Math::min);
    }

    /** Zero is no limit. */
    private void least(String ours, int factor, Setting... limits) {
        Setting[] given = Stream.of(limits).filter(limit -> limit.count(0) > 0).toArray(Setting[]::new);
        Stream.of(given)
                .mapToLong(limit -> limit.count(0))
                .min()
                .ifPresent(least -> task.set(ours, (double) least * factor, given));
        Stream.of(limits).forEach(limit -> limit.noEffect("It sets no limit."));
    }

    private void checking(boolean relational) {
        Setting checker = root.key("checker");
        Setting inline = root.key("checker_cdc");
        Setting enabled = inline.key("is_enabled");
        if (enabled.flag(false)) {
            task.set("stream.check", true, enabled);
            if (root.key("data_marker").isGiven()) {
                enabled.refuse(
                        "Crossdock has no inline check in a two-way sync.",
                        "Set it to false, and use crossdock verify.");
            }
            Setting parallel = root.key("parallelizer").key("parallel_type");
            Setting resume = root.key("resumer").key("resume_type");
            inlineNeeds(kind == Kind.CDC, extractor.key("extract_type"), "extract_type=cdc and sink_type=write");
            inlineNeeds(relational, sinker.key("db_type"), "MySQL or PostgreSQL");
            inlineNeeds(parallelType().equals("rdb_merge"), parallel, "parallel_type=rdb_merge");
            inlineNeeds(resumeType().matches("from_(target|db)"), resume, "resume_type=from_target or from_db");
        }
        enabled.noEffect("It is off.");
        inline.equivalent(
                "The inline check never holds up a write, and counts what it had to leave out.", "queue_size");
        inline.equivalent("The command status shows what the check finds.", "check_log_interval_secs");
        checker.key("enable").lacks("ape-dts no longer takes it. Its inline check is [checker_cdc] is_enabled=true.");
        checker.equivalent(CHECKS_ALL, "sample_percent", "sample_rate");
        extractor.equivalent(CHECKS_ALL, "sample_interval");
        checker.noEffect(
                "The comparison sets its own pace.",
                "batch_size",
                "recheck_count",
                "recheck_interval_secs",
                "recheck_queue_size",
                "recheck_queue_memory_mb");
        Setting output = root.key("checker_output");
        output.equivalent(
                "The command verify --repair-sql writes the statements.", "output_revise_sql", "revise_match_full_row");
        output.equivalent(
                "The differences are printed with their values, and kept in the target.",
                "output_full_row",
                "check_log_dir",
                "check_log_max_rows",
                "check_log_file_size");
    }

    private static void inlineNeeds(boolean met, Setting key, String need) {
        if (!met) {
            key.refuse(
                    "As in ape-dts, the inline check needs " + need + ".",
                    "Set that, or [checker_cdc] is_enabled=false.");
        }
    }

    private void progress(Setting resumer) {
        resumeType();
        resumer.equivalent(
                "Progress is always kept in the target, until crossdock reset. What ape-dts has stored is not read.",
                "resume_type",
                "log_dir",
                "config_file",
                "url",
                "db_type",
                "username",
                "password",
                "table_full_name",
                "max_connections",
                "resume_from_log",
                "resume_log_dir",
                "resume_config_file");
    }
}
