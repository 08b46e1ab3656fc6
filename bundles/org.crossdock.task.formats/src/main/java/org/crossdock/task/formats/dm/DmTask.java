package org.crossdock.task.formats.dm;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.crossdock.spi.Problem;
import org.crossdock.task.EventKind;
import org.crossdock.task.Mode;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Draft;
import org.crossdock.task.formats.write.Options;
import org.crossdock.task.formats.write.TableChoice;
import org.crossdock.task.formats.write.Tables;

/** Translates the keys that hold for a whole task. */
public final class DmTask {
    private final Setting root;
    private final Draft draft = new Draft();
    private final Options task = draft.task();
    private final Mode mode;

    private DmTask(Setting root) {
        this.root = root;
        mode = Mode.valueOf(root.key("task-mode")
                .require()
                .choice("all", "full", "incremental")
                .toUpperCase(Locale.ROOT));
    }

    public static Draft translate(Setting root, List<Path> sourceConfigs, Optional<Path> secretKey) {
        if (root.key("source-id").isPresent()) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            root.file().toString(),
                            "This is a source file of DM, and not a task.",
                            "Name the task file, and give this one with --source-config, or under Source files in the workbench.")
                    .exception();
        }
        return new DmTask(root).translate(new DmServers(sourceConfigs, secretKey.map(DmCipher::read)));
    }

    private Draft translate(DmServers servers) {
        task.set("name", root.key("name").required(), root.key("name"));
        task.set("mode", mode, root.key("task-mode"));
        boolean caseSensitive = root.key("case-sensitive").flag(false);
        task.set("ignore-case", !caseSensitive, root.key("case-sensitive"));
        servers.connect(root.key("target-database").require(), draft.addTarget());

        DmSections sections = new DmSections(root);
        DmTuning tuning = new DmTuning(task, mode, sections);
        Set<String> ids = new HashSet<>();
        for (Setting instance : root.key("mysql-instances").require().items()) {
            Setting id = instance.key("source-id");
            if (!ids.add(id.required())) {
                id.refuse("An earlier instance has the same id.", "Give each its own.");
            }
            Options source = draft.addSource(id.required(), id);
            Optional<Setting> config = servers.connectSource(id, draft.addServer(source, "", id.required()));
            TableChoice tables = new TableChoice();
            DmFilters filters = new DmFilters(source, mode);
            config.ifPresent(own -> filters.ofSource(own, caseSensitive));
            filters.ofInstance(instance, sections);
            new DmRules(source, sections).translate(instance, tables);
            tuning.translate(instance, source, tables);
            start(
                    instance.key("meta"),
                    source,
                    config.map(own -> own.key("enable-gtid").flag(false)).orElse(true));
            tables.writeTo(source);
        }
        sections.closeUnused();
        streaming();
        housekeeping();
        draft.closeStrictly(root);
        servers.close(draft);
        return draft;
    }

    private void start(Setting meta, Options source, boolean byGtid) {
        Setting name = meta.key("binlog-name");
        Setting position = meta.key("binlog-pos");
        Setting gtids = meta.key("binlog-gtid");
        if (mode != Mode.INCREMENTAL) {
            meta.noEffect("As in DM, only an incremental task has a start.");
        } else if (gtids.isGiven() && (byGtid || !name.isGiven())) {
            source.set("start.gtids", gtids.required(), gtids);
            meta.noEffect("The GTIDs give the start.", "binlog-name", "binlog-pos");
        } else if (name.isGiven()) {
            source.set("start.binlog", name.required() + ":" + position.count(4), name, position);
            gtids.noEffect("The source does not set enable-gtid.");
        } else {
            Draft.beginsNow(name);
        }
    }

    private void streaming() {
        Setting sharding = root.key("is-sharding");
        Setting shardMode = root.key("shard-mode");
        if (!mode.streams()) {
            root.noEffect("The task does not stream.", "is-sharding", "shard-mode", "enable-heartbeat");
        } else if (sharding.flag(false) || shardMode.isGiven()) {
            task.set(
                    "stream.shard-mode",
                    shardMode.choice("pessimistic", "optimistic"),
                    shardMode.isGiven() ? shardMode : sharding);
            task.ignore(
                    Tables.ALL,
                    List.of(EventKind.TRUNCATE_TABLE, EventKind.DROP_TABLE),
                    shardMode.isGiven() ? shardMode : sharding);
        }
        sharding.equivalent("Tables that are routed to one target are always merged as shards.");
        Setting interval = root.key("heartbeat-update-interval");
        if (root.key("enable-heartbeat").flag(false) && mode.streams()) {
            task.set("stream.heartbeat.interval", interval.count(1), root.key("enable-heartbeat"), interval);
        }
        root.noEffect(
                "No heartbeat is written, and the lag is measured without one.",
                "enable-heartbeat",
                "heartbeat-update-interval");
        root.equivalent("The lag is always shown.", "heartbeat-report-interval");
        root.equivalent("A conflict between shards always stops the task.", "strict-optimistic-shard-mode");
        root.equivalent(
                "The changes of gh-ost and pt-online-schema-change are always recognised.",
                "online-ddl",
                "online-ddl-scheme");
        ghostTables(root.key("shadow-table-rules"), "^_(.+)_(?:new|gho)$");
        ghostTables(root.key("trash-table-rules"), "^_(.+)_(?:ghc|del|old)$");
    }

    private static void ghostTables(Setting rules, String usual) {
        if (rules.each(text -> text).stream().allMatch(usual::equals)) {
            rules.equivalent("These tables of an online change are always recognised.");
        } else {
            rules.lacks("Crossdock knows the tables of an online change only by their usual names.");
        }
    }

    private void housekeeping() {
        root.equivalent("Progress is kept in the target, in crossdock_meta.", "meta-schema");
        Setting remove = root.key("remove-meta");
        if (remove.flag(false)) {
            remove.warn(
                    "As in DM since 2.0, a run keeps the task's progress.", "To start afresh, reset the task first.");
        }
        remove.equivalent("A run goes on from the stored progress.");
        draft.computeConditionsIn(root.key("timezone").text().orElse("target"), root.key("timezone"));
        root.equivalent("Moments keep their instant, whatever the servers' time zones.", "timezone");
        root.equivalent("Columns keep their collations.", "collation_compatible");
        root.equivalent("Each statement is read in the SQL mode that the log gives for it.", "ansi-quotes");
        root.noEffect("Rows go straight to the target, through no files.", "clean-dump-file");
        root.noEffect("Crossdock makes checks of its own, and none can be turned off.", "ignore-checking-items");
    }
}
