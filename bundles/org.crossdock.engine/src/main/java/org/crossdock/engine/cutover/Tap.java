package org.crossdock.engine.cutover;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.ChangedKeys;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.stream.Gate;
import org.crossdock.engine.stream.Intake;
import org.crossdock.engine.stream.Onlooker;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Position;
import org.jspecify.annotations.Nullable;

/** Listens to one source's stream: how far it is read, and which rows it changes. Any thread may ask. */
final class Tap implements Onlooker {
    private static final long MOST_KEY_BYTES = 48L << 20;
    private static final int KEY_OVERHEAD = 96;

    /** Tables whose changed rows have no key, are not in the log, or are too many. */
    private final Set<TableName> unnamed = new LinkedHashSet<>();

    private final Map<TableName, Long> inserts = new HashMap<>();
    private Map<TableName, Set<ByteBuffer>> keys = new HashMap<>();
    private long keyBytes;
    private boolean noting;
    private volatile Lane lane;
    private volatile Position read;
    private volatile Optional<Sighting> last = Optional.empty();

    /** The last commit that changed a row, and when it was read, on {@code nanoTime}. */
    record Sighting(Position position, TableName table, long at) {}

    Tap(Lane lane) {
        this.lane = lane;
        read = lane.progress().position().orElseThrow();
    }

    /** As the present stretch has it. */
    Lane lane() {
        return lane;
    }

    Optional<Sighting> last() {
        return last;
    }

    /** Whether the target holds every commit up to a position. The checkpoint itself passes an idle log only now and then. */
    boolean hasApplied(Position position) {
        Comparator<Position> order = lane.log().order();
        if (order.compare(read, position) < 0) {
            return false;
        }
        Position stored = lane.progress().position().orElseThrow();
        return order.compare(stored, position) >= 0
                || last.filter(change -> order.compare(stored, change.position()) < 0)
                        .isEmpty();
    }

    synchronized void beginNoting() {
        noting = true;
    }

    synchronized Map<TableName, Set<ByteBuffer>> takeKeys() {
        Map<TableName, Set<ByteBuffer>> taken = keys;
        keys = new HashMap<>();
        keyBytes = 0;
        return taken;
    }

    synchronized Set<TableName> unnamed() {
        return new LinkedHashSet<>(unnamed);
    }

    /** Since the noting began. */
    synchronized long inserts(TableName table) {
        return inserts.getOrDefault(table, 0L);
    }

    synchronized void note(TableName table, byte[] key) {
        if (keyBytes > MOST_KEY_BYTES) {
            unnamed.add(table);
        } else if (keys.computeIfAbsent(table, any -> new HashSet<>()).add(ByteBuffer.wrap(key))) {
            keyBytes += key.length + KEY_OVERHEAD;
        }
    }

    @Override
    public Gate around(Lane next, Gate gate) {
        lane = next;
        return new Gate() {
            @Override
            public ChangeSink before(Intake writers) {
                return gate.before(new Sink(next.plan().tables(), writers));
            }

            @Override
            public boolean isShut() {
                return gate.isShut();
            }
        };
    }

    private final class Sink implements Intake {
        private final List<TablePlan> tables;
        private final ChangedKeys changedKeys;
        private final Intake writers;
        private @Nullable TableName changed;

        Sink(List<TablePlan> tables, Intake writers) {
            this.tables = tables;
            this.writers = writers;
            changedKeys = new ChangedKeys(tables);
        }

        private TableName name(int table) {
            return tables.get(table).whole().name();
        }

        @Override
        public void change(int table, Change change) {
            changed = name(table);
            synchronized (Tap.this) {
                if (noting) {
                    inserts.merge(name(table), change instanceof Change.Insert ? 1L : 0L, Long::sum);
                    changedKeys.of(table, change, key -> note(name(table), key), other -> unnamed.add(name(other)));
                }
            }
            writers.change(table, change);
        }

        @Override
        public void commit(Position position, long ageMillis) {
            if (changed != null) {
                last = Optional.of(new Sighting(position, changed, System.nanoTime()));
                changed = null;
            }
            read = position;
            writers.commit(position, ageMillis);
        }
    }
}
