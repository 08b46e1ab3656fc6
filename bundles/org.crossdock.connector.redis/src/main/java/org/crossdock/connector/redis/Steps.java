package org.crossdock.connector.redis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Subscription;

/** Turns a source's commands into steps for the databases and keys that a task takes. */
final class Steps {
    private static final int NOT_FOLLOWED = -1;

    private final Link link;
    private final KeyPatterns patterns;
    private final Set<String> ignored;

    /** The place of each database in the subscription. */
    private final Map<Integer, Integer> tables = new TreeMap<>();

    /** Where a command has its key, or 0 unless it has exactly one and always there. */
    private final Map<String, Integer> keyPlaces = new HashMap<>(Map.of("XGROUP", 2));

    /** Where the steps go. */
    private record Out(ChangeSink sink, int table) {
        boolean isFollowed() {
            return table != NOT_FOLLOWED;
        }

        void add(Step step) {
            sink.change(table, new Change.Replay(step));
        }
    }

    Steps(Link link, Subscription subscription) {
        this.link = link;
        patterns = new KeyPatterns(link.tuning().keys());
        ignored = link.tuning().keys().ignoredCommands().stream()
                .map(name -> name.strip().toUpperCase(Locale.ROOT))
                .collect(Collectors.toSet());
        subscription.tables().forEach(table -> tables.put(Keyspace.database(table.name()), tables.size()));
    }

    void settle(LiveReader.Found found, ChangeSink sink) {
        byte[] key = found.key();
        List<byte[]> words = found.payload().length == 0
                ? List.of(Words.UNLINK, key)
                : Payload.restoring(key, found.expiry(), Payload.resealed(key, found.payload()));
        out(sink, found.database()).add(new Step(Step.Kind.SETTLE, words, List.of(), List.of(key)));
    }

    void translate(String name, List<byte[]> words, int database, ChangeSink sink) {
        if (ignored.contains(name)) {
            return;
        }
        Out out = out(sink, database);
        switch (name) {
            case "PING", "REPLCONF", "PUBLISH", "SPUBLISH", "FUNCTION", "SCRIPT" -> {}
            case "FLUSHALL" ->
                tables.keySet().forEach(each -> out(sink, each).add(Step.of(Step.Kind.FLUSH, List.of())));
            case "SWAPDB" -> swap(words, out(sink, number(words.get(1))), out(sink, number(words.get(2))));
            case "MOVE" -> across(words.subList(0, 2), out, out(sink, number(words.get(2))), words.get(1));
            case "COPY" -> {
                int option = find(words, 3, "DB");
                across(
                        List.of(words.get(0), words.get(1), words.get(2), Words.REPLACE, Resp.bytes("DB")),
                        out,
                        option < 0 ? out : out(sink, number(words.get(option + 1))),
                        words.get(2));
            }
            default -> {
                if (out.isFollowed()) {
                    within(name, words, out);
                }
            }
        }
    }

    private void within(String name, List<byte[]> words, Out out) {
        switch (name) {
            case "FLUSHDB" -> out.add(Step.of(Step.Kind.FLUSH, List.of()));
            case "DEL", "UNLINK" -> separately(Step.Kind.DELETE, words.get(0), words, 1, out);
            case "MSET", "MSETNX" -> separately(Step.Kind.PLAIN, Words.MSET, words, 2, out);

            case "SET" -> single(unconditional(words), 1, out);
            // As for SET, and on a field that may have expired.
            case "HSETEX" -> single(without(words, find(words.subList(0, find(words, 2, "FIELDS")), 2, "FXX")), 1, out);
            // As for SET, and onto a key that may be in doubt.
            case "RENAME", "RENAMENX" ->
                flow(List.of(Words.RENAME, words.get(1), words.get(2)), words.subList(1, 2), words.subList(1, 3), out);
            case "LMOVE", "RPOPLPUSH", "SMOVE" -> flow(words, words.subList(1, 2), words.subList(1, 3), out);
            // Its patterns may read any key.
            case "SORT" -> doubt(keys(words, flags -> !flags.contains("RO")), out);
            default -> {
                int place = keyPlaces.computeIfAbsent(name, this::keyPlace);
                if (place > 0) {
                    single(words, place, out);
                } else {
                    flow(
                            words,
                            keys(words, flags -> flags.contains("access")),
                            keys(words, flags -> !flags.contains("RO")),
                            out);
                }
            }
        }
    }

    /** It was logged because its condition held, which on a key that has expired in the target it might not. */
    private static List<byte[]> unconditional(List<byte[]> set) {
        if (set.size() == 3) {
            return set;
        }
        List<byte[]> words = new ArrayList<>(set.subList(0, 3));
        for (int at = 3; at < set.size(); at++) {
            String option = Resp.name(set.get(at));
            int width = option.equals("PXAT") || option.startsWith("IF") ? 2 : 1;
            if (option.equals("PXAT") || option.equals("KEEPTTL")) {
                words.addAll(set.subList(at, at + width));
            }
            at += width - 1;
        }
        return words;
    }

    private static List<byte[]> without(List<byte[]> words, int place) {
        return IntStream.range(0, words.size())
                .filter(at -> at != place)
                .mapToObj(words::get)
                .toList();
    }

    private void single(List<byte[]> words, int place, Out out) {
        if (patterns.takes(words.get(place))) {
            out.add(new Step(Step.Kind.PLAIN, words, List.of(), List.of(words.get(place))));
        }
    }

    /** For a command that does the same to each of its keys, which so many words each are about. */
    private void separately(Step.Kind kind, byte[] name, List<byte[]> given, int width, Out out) {
        List<byte[]> words = new ArrayList<>(List.of(name));
        List<byte[]> keys = new ArrayList<>();
        for (int at = 1; at < given.size(); at += width) {
            if (patterns.takes(given.get(at))) {
                keys.add(given.get(at));
                words.addAll(given.subList(at, at + width));
            }
        }
        if (!keys.isEmpty()) {
            out.add(new Step(kind, words, List.of(), keys));
        }
    }

    private void flow(List<byte[]> words, List<byte[]> reads, List<byte[]> written, Out out) {
        if (reads.stream().allMatch(patterns::takes) && written.stream().allMatch(patterns::takes)) {
            out.add(new Step(Step.Kind.PLAIN, words, reads, written));
        } else {
            doubt(written, out);
        }
    }

    private void doubt(List<byte[]> written, Out out) {
        List<byte[]> taken = written.stream().filter(patterns::takes).toList();
        if (out.isFollowed() && !taken.isEmpty()) {
            out.add(Step.of(Step.Kind.DOUBT, taken));
        }
    }

    /** MOVE or COPY, but for its last word. */
    private void across(List<byte[]> words, Out from, Out to, byte[] made) {
        List<byte[]> source = words.subList(1, 2);
        List<byte[]> gone = words.size() == 2 ? source : List.of();
        if (from.isFollowed() && to.isFollowed() && patterns.takes(source.get(0)) && patterns.takes(made)) {
            to.add(Step.of(Step.Kind.ASIDE, List.of(made)));
            from.add(new Step(Step.Kind.ACROSS, words, source, gone));
        } else {
            doubt(gone, from);
            doubt(List.of(made), to);
        }
    }

    private void swap(List<byte[]> words, Out one, Out other) {
        if (one.isFollowed() != other.isFollowed()) {
            throw link.problem(
                            Problem.Code.LOG_EVENT,
                            "SWAPDB has swapped the databases " + number(words.get(1)) + " and " + number(words.get(2))
                                    + ", and the task has only one of them.",
                            RedisLog.START_AGAIN)
                    .exception();
        }
        if (one.table() != other.table()) {
            Stream.of(one, other).forEach(out -> out.add(Step.of(Step.Kind.SWAP, List.of())));
        }
    }

    private int keyPlace(String name) {
        List<Reply> info = link.control.call("COMMAND", "INFO", name).item(0).items();
        return info.isEmpty()
                        || info.get(2).texts().contains("movablekeys")
                        || info.get(3).number() != info.get(4).number()
                ? 0
                : (int) info.get(3).number();
    }

    /** Those whose flags pass the test, as the source itself tells. */
    private List<byte[]> keys(List<byte[]> words, Predicate<List<String>> test) {
        Reply keys = link.control.ask(Stream.concat(Stream.of("COMMAND", "GETKEYSANDFLAGS"), words.stream())
                .toArray());
        if (keys.text().startsWith("ERR")) {
            throw link.problem(
                            Problem.Code.LOG_EVENT,
                            "Its stream has the command " + KeyRow.shown(words.get(0)) + ", which names no key.",
                            "Name it in keys.ignore-commands, and do on the target what it did.")
                    .exception();
        }
        return link.checked(keys).items().stream()
                .filter(key -> test.test(key.item(1).texts()))
                .map(key -> key.item(0).bytes())
                .toList();
    }

    private Out out(ChangeSink sink, int database) {
        return new Out(sink, tables.getOrDefault(database, NOT_FOLLOWED));
    }

    /** The first place of an option from a given one on, or -1. */
    static int find(List<byte[]> words, int from, String option) {
        for (int at = from; at < words.size(); at++) {
            if (words.get(at).length == option.length()
                    && Resp.name(words.get(at)).equals(option)) {
                return at;
            }
        }
        return -1;
    }

    static int number(byte[] word) {
        return Integer.parseInt(Resp.text(word));
    }
}
