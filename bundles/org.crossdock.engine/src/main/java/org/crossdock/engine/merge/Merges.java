package org.crossdock.engine.merge;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.plan.Peers;
import org.crossdock.engine.plan.Plan;
import org.crossdock.engine.state.CutoverState;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Merge;
import org.crossdock.engine.state.PendingChange;
import org.crossdock.engine.state.Request;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.state.Update;
import org.crossdock.engine.state.Waits;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Tracker;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.Task;

/**
 * Looks after a task's merged tables. A source that finds one out of line with its shards ends the attempt, and the next begins
 * by settling it. So a merged table is made and altered by one thread, while nothing writes to it.
 */
public record Merges(Task task, Target target, Peers peers, Tracker tracker) {
    private static final Duration GLANCE = Duration.ofMillis(500);

    static Stream<TableState> shardsOf(TableName table, List<SourceState> sources) {
        return sources.stream()
                .flatMap(source -> source.all().stream())
                .filter(shard -> shard.target().equals(table));
    }

    private static List<TableName> unsettled(Map<String, String> stored) {
        List<SourceState> sources = Entries.haveShards(stored) ? Entries.readAll(stored) : List.of();
        Map<TableName, Merge> merges = Merge.readAll(stored);
        Map<TableName, List<TableState>> byTarget = sources.stream()
                .flatMap(source -> source.all().stream())
                .collect(Collectors.groupingBy(TableState::target));
        return Stream.concat(
                        merges.keySet().stream(),
                        sources.stream()
                                .flatMap(source -> source.all().stream())
                                .filter(table -> table.shard().isPresent())
                                .map(TableState::target))
                .distinct()
                .filter(table -> Optional.ofNullable(merges.get(table))
                        .filter(merge -> merge.course() == PendingChange.Course.AS_DESIGNED
                                && merge.shards()
                                        .equals(Merge.digest(byTarget.getOrDefault(table, List.of()).stream())))
                        .isEmpty())
                .toList();
    }

    public static boolean areUnsettled(Map<String, String> stored) {
        return !unsettled(stored).isEmpty();
    }

    /** Stores the sources that bring new shards, so that their tables can be settled. Returns whether there were any. */
    public boolean enrol(Plan plan, Lease lease) {
        Update update = plan.sources().stream()
                .filter(source -> source.stored().isEmpty()
                        && source.state().all().stream()
                                .anyMatch(table -> table.shard().isPresent()))
                .map(source -> Entries.between(source.stored(), source.state()))
                .reduce(new Update(Map.of(), List.of()), Update::then);
        if (!update.entries().isEmpty()) {
            store().write(lease, update.entries(), update.removed());
        }
        return !update.entries().isEmpty();
    }

    /** Ends the attempt if a merged table is out of line with its shards. */
    public static void requireSettled(Map<String, String> stored) {
        unsettled(stored).forEach(table -> {
            throw regroup(table.toString());
        });
    }

    private static CrossdockException regroup(String subject) {
        return new Problem(
                        Problem.Code.SHARD_CHANGE,
                        subject,
                        "One of its shards has changed, come, gone or been released.",
                        "Run the task, which takes that in, and try again.")
                .exception();
    }

    /** Ends the attempt once a user releases a shard. */
    public void watch(Halt halt) {
        for (halt.await(GLANCE); !halt.isRequested(); halt.await(GLANCE)) {
            if (!Merge.releaseKeys(store()).isEmpty()) {
                throw regroup("Task " + task.name());
            }
        }
    }

    /** Whether the task has merged tables that it still fills, and all the sources that it takes to settle them. */
    public boolean areIn(Map<String, String> stored) {
        return (!Merge.readAll(stored).isEmpty() || areUnsettled(stored))
                && CutoverState.objection(task.name(), stored).isEmpty()
                && task.sources().stream().map(SourceSpec::id).toList().containsAll(Entries.sourceIds(stored));
    }

    /** With the task's lock held and no source at work. Returns the state after. */
    public Map<String, String> settle() {
        Lease lease = store().lease();
        takeRequests(lease);
        Map<String, String> stored = store().read();
        for (List<TableName> left = unsettled(stored); !left.isEmpty(); left = unsettled(stored)) {
            Settlement settlement = new Settlement(new Roster(peers, target, stored), lease, tracker, left.get(0));
            Merge merge = Merge.readAll(stored).get(left.get(0));
            if (merge == null) {
                settlement.found();
            } else if (merge.course() == PendingChange.Course.AS_DESIGNED) {
                settlement.follow(merge);
            } else {
                settlement.conform(merge);
            }
            stored = store().read();
        }
        Merge.readAll(stored).forEach((table, merge) -> new Ledgers(task.name(), target).align(table, merge.key()));
        tracker.await(Waits.read(store()));
        return stored;
    }

    /** Releases shards, and has those wait that are to be copied again, since that is the way out of a conflict. */
    private void takeRequests(Lease lease) {
        Map<String, String> stored = store().read();
        Set<String> releases = Merge.releaseKeys(store());
        Update update = new Update(Map.of(), List.copyOf(releases));
        for (SourceState state : Entries.readAll(stored)) {
            SourceState next = state.mapping(table -> table.shard()
                    .filter(shard -> releases.contains(Merge.releaseKey(shard)))
                    .map(shard -> table.withShard(shard.release()))
                    .orElse(table));
            for (Map.Entry<String, Request> request : Request.readAll(stored).entrySet()) {
                Predicate<TableState> asked = table -> table.shard().isPresent()
                        && request.getValue().equals(new Request.CopyAgain(state.id(), table.name()));
                if (next.tables().stream().anyMatch(asked)) {
                    next.tables().stream().filter(asked).forEach(shard -> removeRows(shard, stored));
                    next = next.detaching(asked);
                    update = update.without(request.getKey());
                }
            }
            // A source that stood at a change comes to it again.
            update = update.then(Entries.between(Optional.of(state), next)).without(Waits.keyOf(state.id()));
        }
        store().write(lease, update.entries(), update.removed());
    }

    /** Now, since another shard may collide with them again before this one's copy begins. */
    private void removeRows(TableState shard, Map<String, String> stored) {
        Merge merge = Merge.readAll(stored).get(shard.target());
        if (merge != null && shard.owner() == TableState.Owner.OURS) {
            new Ledgers(task.name(), target)
                    .edit(editor -> target.merging().removal(Merge.claim(task.name(), shard, merge.key())));
        }
    }

    private StateStore store() {
        return target.state(task.name());
    }
}
