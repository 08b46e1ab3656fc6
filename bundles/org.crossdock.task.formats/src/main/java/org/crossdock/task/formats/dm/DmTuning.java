package org.crossdock.task.formats.dm;

import java.util.stream.Stream;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.Mode;
import org.crossdock.task.StreamOptions;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Options;
import org.crossdock.task.formats.write.TableChoice;

/** Translates the settings of each instance's dumper, loader, syncer and validator. */
final class DmTuning {
    private static final String NO_FILES = "Rows go straight to the target, through no files.";

    private final Options task;
    private final Mode mode;
    private final DmSections sections;
    private long attempts;

    DmTuning(Options task, Mode mode, DmSections sections) {
        this.task = task;
        this.mode = mode;
        this.sections = sections;
    }

    void translate(Setting instance, Options source, TableChoice tables) {
        Setting dumper = sections.config(instance, "mydumper", "mydumper");
        Setting loader = sections.config(instance, "loader", "loader");
        Setting syncer = sections.config(instance, "syncer", "syncer");
        Setting validator = sections.config(instance, "validator", "continuous-validator");
        if (mode.copies()) {
            copy(
                    new DmDump(dumper, overridden(dumper.key("threads"), instance.key("mydumper-thread"))),
                    overridden(loader.key("pool-size"), instance.key("loader-thread")),
                    source,
                    tables);
            load(loader, source);
            dumper.noEffect(NO_FILES, "mydumper-path", "statement-size");
            dumper.equivalent("Moments keep their instant, whatever the servers' time zones.", "skip-tz-utc");
        } else {
            Stream.of(dumper, loader, instance.key("mydumper-thread"), instance.key("loader-thread"))
                    .forEach(key -> key.noEffect("The task does not copy."));
        }
        if (mode.streams()) {
            sync(syncer, overridden(syncer.key("worker-count"), instance.key("syncer-thread")), source);
            validate(validator);
        } else {
            Stream.of(syncer, validator, instance.key("syncer-thread"))
                    .forEach(key -> key.noEffect("The task does not stream."));
        }
    }

    private static Setting overridden(Setting shared, Setting own) {
        if (own.count(0) == 0) {
            own.noEffect("It is not above zero.");
            return shared;
        }
        shared.noEffect("The instance's " + own.name() + " wins.");
        return own;
    }

    private void copy(DmDump dump, Setting pool, Options source, TableChoice tables) {
        // Each worker holds a connection to both sides, so it counts against both limits.
        source.set("copy.workers", Math.min(dump.threads(), pool.count(16)), dump.threadsKey(), pool);
        dump.chunks(source);
        dump.select(source, tables, mode);
    }

    private static void load(Setting loader, Options source) {
        Setting older = loader.key("on-duplicate");
        Setting newer = loader.key("on-duplicate-logical");
        Setting duplicates = older.isGiven() && !newer.isGiven() ? older : newer;
        older.noEffect("As in DM, on-duplicate-logical wins.");
        source.set(
                "copy.existing",
                duplicates.choice("replace", "error").equals("replace")
                        ? CopyOptions.Existing.UPSERT
                        : CopyOptions.Existing.REFUSE,
                duplicates);
        loader.noEffect(NO_FILES, "dir");
        loader.equivalent("Rows are loaded in bulk, by SQL.", "import-mode", "sql-mode");
        loader.noEffect(
                "It is for TiDB's physical import.",
                "on-duplicate-physical",
                "sorting-dir-physical",
                "disk-quota-physical",
                "checksum-physical",
                "analyze",
                "range-concurrency",
                "compress-kv-pairs",
                "pd-addr");
    }

    private void sync(Setting syncer, Setting workers, Options source) {
        long writers = Math.min(workers.count(16), StreamOptions.MOST_WRITERS);
        source.set("stream.writers", writers, workers);
        // Each writer commits its share of a batch.
        source.set(
                "stream.batch-rows",
                writers * Math.min(syncer.key("batch").count(100), Integer.MAX_VALUE),
                syncer.key("batch"));
        attempts = Math.max(attempts, syncer.key("max-retry").count(100));
        task.set("retry.attempts", attempts, syncer.key("max-retry"));
        Setting flush = syncer.key("checkpoint-flush-interval");
        if (flush.isGiven()) {
            task.set("stream.checkpoint-interval", flush.count(30), flush);
        }
        syncer.equivalent(
                "The position commits with the rows, so none is applied twice.", "safe-mode", "safe-mode-duration");
        syncer.equivalent(
                "Changes are always folded and written as sets, in a safe order.",
                "compact",
                "multiple-rows",
                "disable-detect");
        syncer.equivalent("GTIDs are followed where the source has them.", "enable-gtid", "auto-fix-gtid");
        syncer.equivalent("Each statement is read in the SQL mode that the log gives for it.", "enable-ansi-quotes");
        syncer.noEffect("The backlog is bounded in bytes, by stream.buffer-mb.", "queue-size");
        syncer.noEffect("Progress is kept in the target.", "meta-file");
    }

    private void validate(Setting validator) {
        Setting kind = validator.key("mode");
        if (!kind.choice("none", "fast", "full").equals("none")) {
            task.set("stream.check", true, kind);
        }
        kind.noEffect("It turns the validator off.");
        validator.noEffect(
                "The inline check sets its own pace.",
                "worker-count",
                "row-error-delay",
                "validate-interval",
                "check-interval",
                "meta-flush-interval",
                "batch-query-size",
                "max-pending-row-size",
                "max-pending-row-count");
    }
}
