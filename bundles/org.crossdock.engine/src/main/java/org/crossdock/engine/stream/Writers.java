package org.crossdock.engine.stream;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.state.Ahead;
import org.crossdock.engine.state.Slice;
import org.crossdock.engine.state.StreamEntries;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.task.StreamOptions;

/** The connections that write a stream's rounds. Each is opened when it is first needed. */
final class Writers implements AutoCloseable {
    private final Lane lane;
    private final Onlooker onlooker;
    private final int most;
    private final Map<Integer, RowWriter> open = new ConcurrentHashMap<>();

    Writers(Lane lane, Onlooker onlooker) {
        this.lane = lane;
        this.onlooker = onlooker;
        StreamOptions options = lane.task().stream();
        most = options.transactional() ? 1 : options.writers();
    }

    /** The one that commits the checkpoint. */
    RowWriter first() {
        return writer(0);
    }

    private RowWriter writer(int number) {
        RowWriter writer = open.get(number);
        if (writer == null) {
            writer = onlooker.around(lane.openRowWriter());
            open.put(number, writer);
        }
        return writer;
    }

    /**
     * Writes a round into the transaction of the first writer, or else in shares. Each share commits by itself, with an
     * entry that says what it held. So no writer waits for another while it has locks, and the server sees any deadlock.
     */
    void write(Round round) {
        Position upTo = round.changedUpTo;
        List<List<Slice>> shares =
                round.end == null || round.continues || !round.written.isEmpty() ? List.of() : round.batch.shares(most);
        if (shares.isEmpty() || upTo == null) {
            round.batch.writeExcept(round.written, first());
            return;
        }
        Queue<Runnable> again = new ConcurrentLinkedQueue<>();
        IntStream.range(0, shares.size())
                .mapToObj(number -> lane.halt().start("writer-" + number, () -> {
                    Consumer<RowWriter> writing = round.batch.writing(shares.get(number));
                    Map<String, String> entry = new StreamEntries(lane.entries())
                            .ahead(
                                    number,
                                    lane.plan().source().identity().lineage(),
                                    new Ahead(upTo, shares.get(number)));
                    try {
                        commit(number, writing, entry);
                    } catch (CrossdockException failure) {
                        if (!Set.of(Problem.Code.BUSY, Problem.Code.COLLISION)
                                .contains(failure.problems().get(0).code())) {
                            throw failure;
                        }
                        // The server has no connection to spare, or read a whole table to delete many
                        // keys and met another share; or that share takes a row out of the way.
                        again.add(() -> commit(0, writing, entry));
                    }
                }))
                .toList()
                .forEach(CompletableFuture::join);
        lane.halt().check();
        again.forEach(Runnable::run);
    }

    private void commit(int number, Consumer<RowWriter> writing, Map<String, String> entry) {
        try {
            writing.accept(writer(number));
            writer(number).commit(entry);
        } catch (RuntimeException | Error failure) {
            // The others may be waiting for its locks.
            Optional.ofNullable(open.remove(number)).ifPresent(RowWriter::close);
            throw failure;
        }
    }

    @Override
    public void close() {
        open.values().forEach(RowWriter::close);
    }
}
