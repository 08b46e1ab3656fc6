package org.crossdock.connector.redis;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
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
 * <p>The target expires keys by its own clock, so a command that comes late may miss a key that the source still had. Where that
 * would last, a guard puts the key in doubt in the same transaction, and the engine has it sent again.
 */
final class RedisWriter implements RowWriter {
    private static final int FLUSH_BYTES = 256 << 10;

    /** Before an expiry is moved: a key or a field that has none may have run out, and have been made anew in part. */
    private static final String GUARD_EXPIRY = """
            local ttls = #ARGV == 0 and {redis.call('PTTL', KEYS[2])} or redis.call('HPTTL', KEYS[2], unpack(ARGV))
            for _, ttl in ipairs(ttls) do
              if ttl < 0 then return redis.call('SADD', KEYS[1], KEYS[2]) end
            end""";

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
            local state = redis.call('DUMP', KEYS[1])
            redis.call('FLUSHDB', 'ASYNC')
            if state then redis.call('RESTORE', KEYS[1], 0, state) end""";

    private static final String MAY_EMPTY =
            "return redis.acl_check_cmd('FLUSHDB') and redis.acl_check_cmd('RESTORE', KEYS[1], '0', '')";

    private final Link link;
    private final Wire wire;
    private final Meta meta;
    private final Transactions transactions;
    private final String guardExpiry;
    private final String guardFlow;

    /** One for each command of the open transaction. */
    private final List<Sent> sent = new ArrayList<>();

    private int selected;
    private @Nullable Sent aside;

    /**
     * What a command is about.
     *
     * @param mendable whether the task can go on if it fails, as its keys will be sent again
     */
    private record Sent(int database, List<byte[]> keys, boolean mendable) {}

    RedisWriter(Link link, Lease lease) {
        this.link = link;
        wire = link.open();
        meta = new Meta(lease.task());
        guardExpiry = wire.call("SCRIPT", "LOAD", GUARD_EXPIRY).text();
        guardFlow = wire.call("SCRIPT", "LOAD", GUARD_FLOW).text();
        transactions = new Transactions(link, wire, lease);
    }

    /** Each batch commits by itself. The engine empties the database of a copy that is cut short. */
    @Override
    public void load(TableMapping table, RowFormat format, Consumer<RowSink> reader) {
        Bytes unanswered = new Bytes();
        reader.accept((batch, count) -> {
            awaitLoaded(table, unanswered);
            transactions.begin();
            wire.queue("SELECT", Keyspace.database(table.target().name()));
            wire.out.put(batch.array(), 0, batch.length());
            transactions.send();
            unanswered.put(batch.array(), 0, batch.length());
        });
        awaitLoaded(table, unanswered);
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
                key.commands().forEach(words -> queue(new Sent(database, List.of(key.key()), false), words));
            }
        }
    }

    private void replay(int database, Step step) {
        Sent about = new Sent(database, step.written(), step.kind() != Step.Kind.SETTLE);
        switch (step.kind()) {
            case PLAIN, DELETE -> {
                guardFlow(about, step.reads(), about);
                queue(about, step.words());
            }
            case EXTEND -> {
                List<byte[]> words = step.words();
                int fields = Steps.find(words, 2, "FIELDS");
                queue(
                        about,
                        joined(
                                List.of("EVALSHA", guardExpiry, 2, meta.doubts(), words.get(1)),
                                fields < 0 ? List.of() : words.subList(fields, words.size())));
                queue(about, words);
            }
            case DOUBT -> must(database, doubting(step.written()));
            case SETTLE -> {
                queue(about, step.words());
                must(database, joined(List.of("SREM", meta.doubts()), step.written()));
            }
            case FLUSH -> empty(database);
            case ASIDE -> aside = about;
            case ACROSS -> {
                Sent other = takeAside();
                guardFlow(about, step.reads(), other);
                queue(new Sent(database, step.written(), false), joined(step.words(), List.of(other.database())));
            }
            case SWAP -> {
                if (aside == null) {
                    aside = about;
                } else {
                    swap(database, takeAside().database());
                }
            }
        }
    }

    private Sent takeAside() {
        Sent taken = requireNonNull(aside);
        aside = null;
        return taken;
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
        must(database, List.of("EVAL", EMPTY, 1, Meta.HASH));
    }

    private void swap(int one, int other) {
        must(one, List.of("SWAPDB", one, other));
        if (one == 0 || other == 0) {
            must(one + other, List.of("MOVE", Meta.HASH, 0));
        }
    }

    private List<?> doubting(List<byte[]> keys) {
        return joined(List.of("SADD", meta.doubts()), keys);
    }

    private static List<?> joined(List<?>... parts) {
        return Stream.of(parts).flatMap(List::stream).toList();
    }

    private void must(int database, List<?> words) {
        queue(new Sent(database, List.of(), false), words);
    }

    private void queue(Sent about, List<?> words) {
        if (sent.isEmpty()) {
            transactions.begin();
            selected = 0;
        }
        if (selected != about.database()) {
            selected = about.database();
            wire.queue("SELECT", selected);
            sent.add(new Sent(selected, List.of(), false));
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
        if (sent.isEmpty()) {
            return;
        }
        transactions.send();
        List<Reply> replies = transactions.outcome();
        List<Sent> answered = List.copyOf(sent);
        sent.clear();
        Optional<CrossdockException> failure = Optional.empty();
        for (int i = 0; i < replies.size(); i++) {
            Sent about = answered.get(i);
            Reply reply = replies.get(i);
            if (reply.isError() && !about.keys().isEmpty()) {
                must(about.database(), doubting(about.keys()));
            }
            if (reply.isError() && !about.mendable() && failure.isEmpty()) {
                failure = Optional.of(refused(about.database(), about.keys(), reply));
            }
        }
        // What failed is part of what was committed, so only the doubt remembers it.
        if (!sent.isEmpty()) {
            transactions.send();
            sent.clear();
            transactions.outcome().forEach(link::checked);
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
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
