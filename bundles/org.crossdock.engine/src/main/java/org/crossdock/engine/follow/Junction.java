package org.crossdock.engine.follow;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.stream.Gate;
import org.crossdock.engine.stream.Intake;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Reshape;
import org.jspecify.annotations.Nullable;

/** Sends the changes of followed tables to the writers and those of tables being copied to the spool, until the stretch ends. */
final class Junction implements Gate {
    private final int followed;
    private final Comparator<Position> order;
    private final Optional<Position> stop;
    private final Optional<Position> ceiling;
    private final @Nullable LateCopy late;
    private Position reached;
    private volatile @Nullable End end;
    private volatile @Nullable Reshape reshape;
    private volatile boolean called;
    private volatile boolean reshapeAhead;
    private final AtomicBoolean tablesAppeared = new AtomicBoolean();
    private final BiPredicate<Integer, Change> reachesLate;

    private enum End {
        STOP,
        CEILING,
        JOIN,
        RESHAPE,
        CALL
    }

    /** The stretch ends with the first commit that reaches the stop, or with the last that does not pass the ceiling. */
    Junction(Lane lane, Optional<LateCopy> late, Optional<Position> stop, Optional<Position> ceiling) {
        this.ceiling = ceiling;
        followed = lane.plan().tables().size();
        order = lane.log().order();
        reached = lane.plan().state().checkpoint().orElseThrow().position();
        this.late = late.orElse(null);
        this.stop = stop;
        reachesLate = late.map(copy -> copy.cascadesFrom(lane.plan().tables())).orElse((table, change) -> false);
    }

    /** Ends the stretch at the next commit. */
    void call() {
        called = true;
    }

    boolean takeTablesAppeared() {
        return tablesAppeared.getAndSet(false);
    }

    Optional<Reshape> reshape() {
        return Optional.ofNullable(reshape);
    }

    boolean isAtStop() {
        return end == End.STOP;
    }

    @Override
    public Optional<Position> ceiling() {
        return ceiling;
    }

    boolean isAtCeiling() {
        return end == End.CEILING;
    }

    boolean wantsJoin() {
        return end == End.JOIN;
    }

    @Override
    public boolean isShut() {
        return end != null;
    }

    @Override
    public ChangeSink before(Intake writers) {
        return new Sink(writers);
    }

    private @Nullable End endAt(Position position) {
        if (ceiling.isPresent() && order.compare(position, ceiling.get()) == 0) {
            return End.CEILING;
        }
        if (!reshapeAhead && stop.isPresent() && order.compare(position, stop.get()) >= 0) {
            return End.STOP;
        }
        if (late != null && late.isReadyAt(position)) {
            return End.JOIN;
        }
        return called ? End.CALL : null;
    }

    private final class Sink implements ChangeSink {
        private final Intake writers;
        private boolean open = true;

        Sink(Intake writers) {
            this.writers = writers;
        }

        @Override
        public void change(int table, Change change) {
            if (open && late != null && reachesLate.test(table, change) && late.isSnapshotBefore(reached)) {
                // Only the target's own foreign keys can repeat a cascade, and a table has none until it has joined.
                shut(End.JOIN);
            } else if (open && table < followed) {
                writers.change(table, change);
            } else if (open) {
                requireNonNull(late).spool().change(table - followed, change);
            }
        }

        @Override
        public void commit(Position position, long ageMillis) {
            if (open && ceiling.isPresent() && order.compare(position, ceiling.get()) > 0) {
                shut(End.CEILING);
            } else if (open) {
                if (late != null) {
                    late.spool().commit(position);
                }
                reached = position;
                End next = endAt(position);
                if (next != null) {
                    shut(next);
                }
                writers.commit(position, ageMillis);
            }
        }

        @Override
        public void reshape(Reshape found) {
            if (open) {
                reshape = found;
                shut(End.RESHAPE);
            }
        }

        @Override
        public void reshapeAhead() {
            reshapeAhead = true;
        }

        @Override
        public void tablesAppeared() {
            tablesAppeared.set(true);
        }

        private void shut(End reason) {
            open = false;
            end = reason;
        }
    }
}
