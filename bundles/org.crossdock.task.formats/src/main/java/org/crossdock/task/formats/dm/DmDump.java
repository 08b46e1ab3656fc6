package org.crossdock.task.formats.dm;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.task.Mode;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Names;
import org.crossdock.task.formats.write.Options;
import org.crossdock.task.formats.write.TableChoice;
import org.crossdock.task.formats.write.Tables;

/** What a dumper's keys and its extra-args say. The flags win. */
final class DmDump {
    private static final Pattern WORD = Pattern.compile("(?:[^\\s'\"]++|'[^']*+'|\"[^\"]*+\"){1,99}+|['\"]");
    private static final Map<String, String> SHORT_FLAGS = Map.of(
            "-B",
            "--database",
            "-T",
            "--tables-list",
            "-r",
            "--rows",
            "-s",
            "--statement-size",
            "-F",
            "--chunk-filesize",
            "--filesize",
            "--chunk-filesize",
            "-t",
            "--threads",
            "-k",
            "--no-locks");
    private static final List<String> WITH_VALUE = List.of(
            "--database",
            "--tables-list",
            "--rows",
            "--chunk-filesize",
            "--threads",
            "--where",
            "--statement-size",
            "--consistency");
    private static final List<String> ALONE =
            List.of("--no-locks", "--less-locking", "--skip-tz-utc", "--tz-utc", "--no-views");
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,9}) ?(?:([mg])i?b?)?");

    private final Setting dumper;
    private final Setting threads;
    private final Setting arguments;
    private final Map<String, String> flags = new HashMap<>();

    DmDump(Setting dumper, Setting threads) {
        this.dumper = dumper;
        this.threads = threads;
        arguments = dumper.key("extra-args");
        arguments.as(this::parse).ifPresent(flags::putAll);
        if (flags.containsKey("--no-locks") || flags.containsKey("--consistency")) {
            arguments.became("no global lock is ever taken");
        }
        arguments.noEffect("Its flags concern only the dump's files and locks.");
    }

    private Map<String, String> parse(String text) {
        Deque<String> words = WORD.matcher(text)
                .results()
                .map(word -> word.group())
                .collect(Collectors.toCollection(ArrayDeque::new));
        Map<String, String> found = new HashMap<>();
        while (!words.isEmpty()) {
            String[] word = words.pop().split("=", 2);
            String flag = SHORT_FLAGS.getOrDefault(word[0], word[0]);
            if (WITH_VALUE.contains(flag) && (word.length == 2 || !words.isEmpty())) {
                found.merge(
                        flag,
                        (word.length == 2 ? word[1] : words.pop()).replaceFirst("(?s)^(['\"])(.*)\\1$", "$2"),
                        (first, second) -> flag.matches("--database|--tables-list") ? first + "," + second : second);
            } else if (ALONE.contains(flag) && word.length == 1) {
                found.put(flag, "");
            } else {
                throw Setting.objection(
                        "Crossdock has nothing for "
                                + (flag.matches("-\\w|--[\\w-]{1,40}")
                                        ? "the flag " + flag + " as it is given"
                                        : "one of its words")
                                + ".",
                        "Remove it. Tables can be chosen by the block and allow list.");
            }
        }
        return found;
    }

    /** Where a value comes from, which is the flags if they have it. */
    private Setting origin(String flag, Setting key) {
        if (!flags.containsKey(flag)) {
            return key;
        }
        key.noEffect("The flag in extra-args wins.");
        return arguments;
    }

    private <T> Optional<T> value(String flag, Setting key, Function<String, T> reading) {
        return origin(flag, key).as(text -> reading.apply(flags.getOrDefault(flag, text)));
    }

    Setting threadsKey() {
        return origin("--threads", threads);
    }

    long threads() {
        return value("--threads", threads, Setting::whole)
                .filter(count -> count > 0)
                .orElse(4L);
    }

    void chunks(Options source) {
        Setting rows = dumper.key("rows");
        Setting size = dumper.key("chunk-filesize");
        Optional<Long> count = value("--rows", rows, Setting::whole).filter(number -> number > 0);
        if (count.isPresent()) {
            source.set("copy.chunk-rows", count.get(), origin("--rows", rows));
            size.noEffect("Chunks are cut by rows.");
        } else {
            source.set(
                    "copy.chunk-mb",
                    value("--chunk-filesize", size, DmDump::megabytes)
                            .filter(mb -> mb > 0)
                            .orElse(64L),
                    origin("--chunk-filesize", size));
            rows.noEffect("It is not above zero.");
        }
    }

    private static long megabytes(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            throw Setting.objection(
                    "The size of a chunk is not a number of megabytes.", "Write it as 64, 64MiB or 1GiB.");
        }
        return Long.parseLong(size.group(1)) * ("g".equalsIgnoreCase(size.group(2)) ? 1024 : 1);
    }

    /** The flags narrow only the dump: the other tables of the task are still streamed. */
    void select(Options source, TableChoice choice, Mode mode) {
        List<Tables> dumped = arguments.as(any -> dumped()).orElse(List.of());
        Optional<String> where = value("--where", dumper.key("where"), text -> text);
        Setting condition = origin("--where", dumper.key("where"));
        if (mode.streams() && !dumped.isEmpty()) {
            dumped.forEach(tables -> source.scan(tables, where, Optional.empty()));
            where.ifPresent(any -> condition.became("copy.tables"));
            source.copyNoRows(Tables.ALL);
            arguments.warn(
                    "As in DM, only the tables of -B and -T are copied. The task's other tables get only what changes later.",
                    "Remove those flags to copy them all.");
        } else {
            choice.require(dumped, arguments);
            where.ifPresent(any -> source.scan(Tables.ALL, where, Optional.empty(), condition));
        }
    }

    private List<Tables> dumped() {
        List<Names> databases = listed("--database").map(Names::literal).toList();
        if (!flags.containsKey("--tables-list")) {
            return databases.stream().map(Tables::in).toList();
        }
        return listed("--tables-list")
                .map(table -> table.split("\\.", 2))
                .flatMap(parts -> parts.length == 2
                        ? Stream.of(new Tables(Names.literal(parts[0]), Names.literal(parts[1])))
                        : (databases.isEmpty() ? List.of(Names.ALL) : databases)
                                .stream().map(database -> new Tables(database, Names.literal(parts[0]))))
                .toList();
    }

    private Stream<String> listed(String flag) {
        return Stream.of(flags.getOrDefault(flag, "").split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty());
    }
}
