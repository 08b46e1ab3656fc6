package org.crossdock.task.formats.smartbulkcopy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.Mode;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Draft;
import org.crossdock.task.formats.write.Names;
import org.crossdock.task.formats.write.Options;
import org.crossdock.task.formats.write.ServerDraft;
import org.crossdock.task.formats.write.TableChoice;
import org.crossdock.task.formats.write.Tables;

/** Translates the tables and the options. The servers are SQL Server's, unless the user has put URLs in their place. */
public final class SmartBulkCopyTask {
    private static final Pattern TABLE = Pattern.compile("(\\[[^\\]]++]|[^.\\[\\]]++)\\.(\\[[^\\]]++]|[^.\\[\\]]++)");
    private static final Pattern GIGABYTES = Pattern.compile("(?i)([1-8]) ?gb");

    private final Draft draft = new Draft();
    private final Options task = draft.task();
    private final List<Tables> included = new ArrayList<>();
    private final List<Tables> excluded = new ArrayList<>();

    private SmartBulkCopyTask() {}

    public static Draft translate(Setting root, Map<String, String> environment) {
        SmartBulkCopyTask translator = new SmartBulkCopyTask();
        Draft draft = translator.draft;
        connect(root.key("source"), draft.addServer(draft.addSource("main"), "", "source"), environment);
        connect(root.key("destination"), draft.addTarget(), environment);
        translator.tables(root.key("tables").require());
        translator.options(root.key("options"));
        return draft.closeLeniently(root);
    }

    private static void connect(Setting side, ServerDraft server, Map<String, String> environment) {
        Setting key = side.key("connection-string");
        String text = key.text()
                .orElse(environment.getOrDefault(side.name().toLowerCase(Locale.ROOT) + "-connection-string", ""));
        if (text.matches("(?s)\\w+://.*")) {
            server.locate(text, key);
        } else {
            key.missing(
                    text.isEmpty()
                            ? "No server is named."
                            : "It names a SQL Server, for which Crossdock has no connector.",
                    "Put a mysql:// or postgresql:// URL there, or import the file and fill in its url.");
        }
    }

    private void tables(Setting tables) {
        if (tables.isSection()) {
            tables.key("include")
                    .require()
                    .items()
                    .forEach(entry -> entry.as(SmartBulkCopyTask::table).ifPresent(included::add));
            excluded.addAll(tables.key("exclude").each(SmartBulkCopyTask::table));
            tables.members().stream()
                    .filter(key -> key.isGiven() && key.name().matches("(?i)include|exclude"))
                    .forEach(key -> key.became("tables." + key.name().toLowerCase(Locale.ROOT)));
        } else {
            tables.items().forEach(this::inOrder);
            tables.became("tables");
            if (included.isEmpty()) {
                tables.refuse("It includes no table.", "Name one, or all as *.");
            }
        }
        TableChoice choice = new TableChoice();
        choice.require(included);
        choice.exclude(excluded);
        choice.writeTo(task);
        task.set("name", "smart-bulk-copy-" + Draft.nameAfter(included.toString(), excluded.toString()));
    }

    private void inOrder(Setting entry) {
        entry.as(text -> table(text.replaceFirst("^[+-]:", ""))).ifPresent(tables -> {
            if (entry.required().startsWith("-:")) {
                excluded.add(tables);
                return;
            }
            excluded.remove(tables);
            if (excluded.stream().anyMatch(tables::mayOverlap)) {
                entry.refuse(
                        "It may bring back tables that an earlier entry took out, and in Crossdock an exclusion always wins.",
                        "Narrow the earlier entry, or put this one before it.");
            }
            included.add(tables);
        });
    }

    private static Tables table(String text) {
        Matcher parts = TABLE.matcher(text.equals("*") ? "*.*" : text);
        if (!parts.matches()) {
            throw Setting.objection(
                    "It is not of the form schema.table.", "Name the schema too, as in dbo.orders or *.orders.");
        }
        return new Tables(name(parts.group(1)), name(parts.group(2)));
    }

    private static Names name(String part) {
        return Names.glob(part.replaceAll("^\\[|]$", ""));
    }

    private void options(Setting options) {
        task.set("mode", Mode.FULL);
        task.set("copy.content", CopyOptions.Content.DATA);
        task.set("copy.workers", between(options.key("tasks"), 1, 32, 7), options.key("tasks"));
        partitions(options.key("logical-partitions"));
        between(options.key("batch-size"), 0, Integer.MAX_VALUE, 0);
        options.equivalent(
                "Rows are sent in batches that are sized in bytes, and each chunk is one transaction.", "batch-size");
        Setting truncate = options.key("truncate-tables");
        task.set(
                "copy.existing",
                truncate.flag(false) ? CopyOptions.Existing.TRUNCATE : CopyOptions.Existing.APPEND,
                truncate);
        options.key("sync-identity").flag(false);
        options.equivalent("Sequences and counters are always moved on to where the source has them.", "sync-identity");
        Setting safety = options.key("safe-check");
        task.set(
                "copy.require-read-only",
                !safety.choice("readonly", "read-only", "snapshot", "none").equals("none"),
                safety);
        Setting indexes = options.key("stop-if").key("secondary-indexes");
        task.set(
                "copy.existing-indexes",
                indexes.flag(true) ? CopyOptions.ExistingIndexes.REFUSE : CopyOptions.ExistingIndexes.KEEP,
                indexes);
        Setting temporal = options.key("stop-if").key("temporal-table");
        if (!temporal.flag(true)) {
            temporal.warn(
                    "A system-versioned target table is still refused, since setting versioning aside would delete its history.",
                    "Exclude any such table.");
        }
        temporal.equivalent("A system-versioned target table is always refused.");
        Setting attempts = options.key("retry-connection").key("max-attempt");
        Setting increment = options.key("retry-connection").key("delay-increment");
        task.set("retry.attempts", attempts.count(5), attempts);
        task.set("retry.longest-delay", (double) increment.count(10) * (attempts.count(5) - 1), increment);
        Setting timeout = options.key("command-timeout");
        long seconds = between(timeout, 0, Integer.MAX_VALUE, 5400);
        if (seconds > 0) {
            task.set("retry.timeout", seconds, timeout);
        }
        timeout.equivalent("There is no limit.");
        task.set("copy.bulk", !options.key("compatibility-mode").flag(false), options.key("compatibility-mode"));
    }

    private void partitions(Setting partitions) {
        String text = partitions.text().orElse("auto");
        Matcher size = GIGABYTES.matcher(text);
        if (text.equalsIgnoreCase("auto")) {
            partitions.equivalent("Chunks are sized by each table's size.");
        } else if (size.matches()) {
            task.set("copy.chunk-mb", Integer.parseInt(size.group(1)) * 1024, partitions);
        } else if (text.matches("\\d{1,9}")) {
            // An even number gains one.
            task.set("copy.chunks", between(partitions, 1, 128, 1) | 1, partitions);
        } else {
            partitions.refuse("It is neither auto, a size nor a number.", "Write auto, 1gb to 8gb, or 1 to 128.");
        }
    }

    private static long between(Setting key, long least, long most, long usual) {
        long number = key.as(Setting::whole).orElse(usual);
        if (number < least || number > most) {
            key.refuse("It is out of range.", "Use a number from " + least + " to " + most + ".");
        }
        return number;
    }
}
