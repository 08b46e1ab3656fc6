package org.crossdock.connector.redis;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.connector.redis.ExpiringNames.Reach;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Write;
import org.jspecify.annotations.Nullable;

/**
 * Commits commands in one MULTI with the state that follows them, so each runs exactly once.
 *
 * <p>The target expires keys by its own clock, so a command that comes late may miss a key that the source still had. A guard then
 * puts the key in doubt in the same transaction, and the engine has it sent again. So a key that is not in doubt is as on the source,
 * less what has expired.
 */
final class RedisWriter implements RowWriter {
    private static final int FLUSH_BYTES = 256 << 10;

    /** Before a key, or the fields in ARGV, are built on. */
    private static final String GUARD_EXPIRY = """
            local whole = redis.call('EXISTS', KEYS[2]) == 1
            for _, field in ipairs(ARGV) do whole = whole and redis.call('HEXISTS', KEYS[2], field) == 1 end
            if not whole then redis.call('SADD', KEYS[1], KEYS[2]) end""";

    /** Before the other KEYS are read into those of ARGV, which follow their database. */
    private static final String GUARD_FLOW = """
            for i = 2, #KEYS do
              if redis.call('EXISTS', KEYS[i]) == 0 or redis.call('SISMEMBER', KEYS[1], KEYS[i]) == 1 then
                redis.call('SELECT', ARGV[1])
                for j = 2, #ARGV do redis.call('SADD', KEYS[1], ARGV[j]) end
                return
              end
            end""";

    private static final String EMPTY = """
            local states = {}
            for _, key in ipairs(KEYS) do states[key] = redis.call('DUMP', key) or nil end
            redis.call('FLUSHDB', 'ASYNC')
            for key, state in pairs(states) do redis.call('RESTORE', key, 0, state) end""";

    private static final String MAY_EMPTY =
            "return redis.acl_check_cmd('FLUSHDB') and redis.acl_check_cmd('RESTORE', KEYS[1], '0', '')";

    private final Link link;
    private final Wire wire;
    private final Meta meta;
    private final Transactions transactions;
    private final ExpiringNames expiring;
    private final Unanswered unanswered;
    private final String guardExpiry;
    private final String guardFlow;

    /** One for each command of the open transaction. */
    private final List<Sent> sent = new ArrayList<>();

    private int selected;
    private @Nullable Sent aside;

    RedisWriter(Link link, Lease lease) {
        this.link = link;
        wire = link.open();
        meta = new Meta(lease.task());
        expiring = new ExpiringNames(link, meta);
        unanswered = new Unanswered(meta);
        guardExpiry = wire.call("SCRIPT", "LOAD", GUARD_EXPIRY).text();
        guardFlow = wire.call("SCRIPT", "LOAD", GUARD_FLOW).text();
        transactions = new Transactions(link, wire, lease);
    }

    /** Each batch commits by itself. The engine empties the database of a copy that is cut short. */
    @Override
    public void load(TableMapping table, RowFormat format, Consumer<RowSink> reader) {
        must(0, List.of("HSET", Meta.HASH, meta.copiedField(), ""));
        commit(Map.of());
        Bytes last = new Bytes();
        reader.accept((batch, count) -> {
            awaitLoaded(table, last);
            transactions.begin();
            wire.queue("SELECT", Keyspace.database(table.target().name()));
            wire.out.put(batch.array(), 0, batch.length());
            transactions.send();
            last.put(batch.array(), 0, batch.length());
        });
        awaitLoaded(table, last);
    }

    private void awaitLoaded(TableMapping table, Bytes batch) {
        List<Reply> replies = batch.length() == 0 ? List.of() : transactions.outcome();
        for (int i = 0; i < replies.size(); i++) {
            if (replies.get(i).isError()) {
                throw refused(Keyspace.database(table.target().name()), keyOfCommand(batch, i), replies.get(i));
            }
        }
        batch.clear();
    }

    private static List<byte[]> keyOfCommand(Bytes batch, int number) {
        Input in = new Input(batch.toArray());
        List<byte[]> key = List.of();
        try {
            for (int i = 0; i < number; i++) {
                key = Resp.command(in).subList(1, 2);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return key;
    }

    @Override
    public void apply(TableMapping table, Write write) {
        int database = Keyspace.database(table.target().name());
        if (write instanceof Write.Replay replay) {
            replay(database, (Step) replay.command());
        } else if (write instanceof Write.DeleteAll) {
            replay(database, Step.of(Step.Kind.FLUSH, List.of()));
        } else if (write instanceof Write.DeleteKeys delete) {
            delete.keys().forEach(key -> must(database, List.of(Words.UNLINK, KeyRow.keyOf(key))));
        } else {
            for (byte[] row : write instanceof Write.Insert insert ? insert.rows() : ((Write.Upsert) write).rows()) {
                KeyRow key = KeyRow.of(row);
                Sent about = Sent.vital(database, List.of(key.key()));
                key.commands().forEach(words -> queue(about, words));
                expiring.add(key.key(), key.firstExpiry().isPresent() ? Reach.FIELDS : Reach.NOTHING);
            }
        }
    }

    private void replay(int database, Step step) {
        Sent about = new Sent(
                database,
                step.written(),
                step.kind() != Step.Kind.SETTLE,
                !step.reads().isEmpty());
        switch (step.kind()) {
            case PLAIN, DELETE -> {
                guardFlow(about, step.reads(), about);
                Expiries expiries = new Expiries(step);
                guardExpiry(about, expiries);
                expiries.addTo(expiring);
                queue(about, step.words());
            }
            case DOUBT -> must(database, joined(List.of("SADD", meta.doubts()), step.written()));
            case SETTLE -> {
                new Expiries(step).addTo(expiring);
                queue(about, step.words());
                must(database, joined(List.of("SREM", meta.doubts()), step.written()));
            }
            case FLUSH -> empty(database);
            case ASIDE -> aside = about;
            case ACROSS -> across(about, step, takeAside());
            case SWAP -> {
                if (aside == null) {
                    aside = about;
                } else {
                    swap(database, takeAside().database());
                }
            }
        }
    }

    private void across(Sent about, Step step, Sent into) {
        guardFlow(about, step.reads(), into);
        new Expiries(step).addTo(expiring);
        // A key in doubt may be there that the source did not have, and MOVE would do nothing.
        queue(new Sent(into.database(), into.keys(), true, true), joined(List.of(Words.UNLINK), into.keys()));
        queue(Sent.vital(about.database(), step.written()), joined(step.words(), List.of(into.database())));
    }

    private Sent takeAside() {
        Sent taken = requireNonNull(aside);
        aside = null;
        return taken;
    }

    private void guardExpiry(Sent about, Expiries expiries) {
        for (byte[] key : expiries.keysBuiltOn()) {
            Reach reach = expiring.reach(key);
            if (reach != Reach.NOTHING) {
                queue(
                        about,
                        joined(
                                List.of("EVALSHA", guardExpiry, 2, meta.doubts(), key),
                                reach == Reach.FIELDS ? expiries.fieldsBuiltOn() : List.of()));
            }
        }
    }

    private void guardFlow(Sent about, List<byte[]> reads, Sent into) {
        if (!reads.isEmpty()) {
            queue(
                    about,
                    joined(
                            List.of("EVALSHA", guardFlow, 1 + reads.size(), meta.doubts()),
                            reads,
                            List.of(into.database()),
                            into.keys()));
        }
    }

    /** A script that fails would not keep the state from being committed, so it must be known to be allowed. */
    private void empty(int database) {
        if (link.control.call("EVAL", MAY_EMPTY, 1, Meta.HASH).number() != 1) {
            throw link.problem(
                            Problem.Code.PRIVILEGE,
                            "Its database " + database + " must be emptied, and this user may not do that.",
                            "Allow the user +flushdb and +restore.")
                    .exception();
        }
        must(database, joined(List.of("EVAL", EMPTY, Meta.KEYS.size()), Meta.KEYS));
    }

    private void swap(int one, int other) {
        sent.replaceAll(earlier -> earlier.swapping(one, other));
        must(one, List.of("SWAPDB", one, other));
        if (one == 0 || other == 0) {
            Meta.KEYS.forEach(key -> must(one + other, List.of("MOVE", key, 0)));
        }
    }

    private static List<?> joined(List<?>... parts) {
        return Stream.of(parts).flatMap(List::stream).toList();
    }

    private void must(int database, List<?> words) {
        queue(Sent.vital(database, List.of()), words);
    }

    private void queue(Sent about, List<?> words) {
        if (sent.isEmpty()) {
            transactions.begin();
            selected = 0;
        }
        if (selected != about.database()) {
            selected = about.database();
            wire.queue("SELECT", selected);
            sent.add(Sent.vital(selected, List.of()));
        }
        Resp.put(wire.out, words);
        sent.add(about);
        if (wire.out.length() >= FLUSH_BYTES) {
            wire.flush();
        }
    }

    @Override
    public void commit(Map<String, String> state) {
        state.forEach((name, value) -> must(0, List.of("HSET", Meta.HASH, meta.field(name), value)));
        List<Integer> bits = expiring.takeUnsaved();
        if (!bits.isEmpty()) {
            must(0, ExpiringNames.saving(bits));
        }
        boolean writesKeys = sent.stream().anyMatch(about -> !about.keys().isEmpty());
        if (writesKeys) {
            must(0, unanswered.recording(sent));
        }
        List<Sent> answered = List.copyOf(sent);
        List<Reply> replies = execute();
        List<Integer> failed = IntStream.range(0, replies.size())
                .filter(i -> replies.get(i).isError())
                .boxed()
                .toList();
        if (!failed.isEmpty()) {
            // What was written from other keys may have been written from one of these.
            must(
                    0,
                    unanswered.recording(Stream.concat(
                                    failed.stream().map(answered::get),
                                    answered.stream().filter(Sent::derived))
                            .toList()));
            must(0, unanswered.doubting());
        } else if (writesKeys) {
            must(0, unanswered.forgetting());
        }
        execute().forEach(link::checked);
        for (int i : failed) {
            Sent about = answered.get(i);
            if (!about.mendable()) {
                throw refused(about.database(), about.keys(), replies.get(i));
            }
        }
    }

    private List<Reply> execute() {
        if (sent.isEmpty()) {
            return List.of();
        }
        sent.clear();
        transactions.send();
        return transactions.outcome();
    }

    private CrossdockException refused(int database, List<byte[]> keys, Reply error) {
        Problem problem = link.refusal(error);
        return (keys.isEmpty()
                        ? problem
                        : new Problem(
                                Problem.Code.VALUE,
                                "Database " + database + " of the target, key " + KeyRow.shown(keys.get(0)),
                                problem.cause(),
                                "Make sure that the target is no older than the source and has its modules, or leave the key out with keys.exclude."))
                .exception();
    }

    @Override
    public void markAs(String origin) {
        throw new UnsupportedOperationException("Redis does not sync both ways");
    }

    @Override
    public long count(TableMapping table) {
        throw new UnsupportedOperationException("A database is copied whole, and counted as it goes");
    }

    @Override
    public void close() {
        transactions.close();
    }
}
