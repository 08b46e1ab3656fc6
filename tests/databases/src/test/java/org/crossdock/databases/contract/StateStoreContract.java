package org.crossdock.databases.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.crossdock.databases.rig.Await;
import org.crossdock.spi.Problem;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.spi.target.Write;
import org.junit.jupiter.api.Test;

abstract class StateStoreContract extends Capability {
    private final String awkward = "$It's.\"" + task + "\" 😀";

    StateStoreContract(Specimen specimen) {
        super(specimen);
    }

    private StateStore locked(Target target, String name) {
        StateStore store = target.state(name);
        Await.until("the lock", store::tryLock);
        return store;
    }

    @Test
    void entriesArePutRemovedAndCleared() {
        StateStore store = locked(target(), awkward);
        assertThat(store.read()).isEmpty();
        Lease lease = store.lease();
        String large = "é\\'\n".repeat(50_000);
        store.write(lease, Map.of("a", "1", "b", "2", "c.d/$e", ""), List.of());
        store.write(lease, Map.of("a", large), List.of("b", "absent"));
        assertThat(target().state(awkward).read()).isEqualTo(Map.of("a", large, "c.d/$e", ""));
        store.clear();
        assertThat(store.read()).isEmpty();
    }

    @Test
    void tasksWithSimilarNamesShareNothing() {
        String stem = (task + "n".repeat(63)).substring(0, 63);
        List<String> names = List.of(stem + "a", stem + "A", stem + "á");
        List<StateStore> stores =
                names.stream().map(name -> target().state(name)).toList();
        assertThat(stores).allMatch(StateStore::tryLock);
        stores.get(0).write(stores.get(0).lease(), Map.of("a", "1"), List.of());
        assertThat(stores.subList(1, 3))
                .allSatisfy(store -> assertThat(store.read()).isEmpty());
    }

    @Test
    void oneRunnerHoldsTheLockUntilItsTargetCloses() {
        Target first = target();
        StateStore second = target().state(awkward);
        assertThat(second.isLocked()).isFalse();
        locked(first, awkward);
        assertThat(second.isLocked()).isTrue();
        assertThat(second.tryLock()).isFalse();
        first.close();
        Await.until("the lock", second::tryLock);
    }

    @Test
    void aRunnerThatFallsSilentAsItTakesTheLockLosesIt() {
        StateStore silent = target().state(task);
        silent.promiseRenewals();
        assertThat(silent.tryLock()).isTrue();

        StateStore next = withLease(target(), Duration.ZERO).state(task);
        next.promiseRenewals();
        next.breakLock();

        assertThat(next.tryLock()).isTrue();
    }

    @Test
    void stateCommitsWithItsRowsOrAfterThem() {
        Target target = target();
        StateStore store = locked(target, awkward);
        try (RowWriter writer = target.openRowWriter(store.lease())) {
            insert(writer, 1);
            writer.commit(Map.of("at", "1"));
            insert(writer, 2);
            assertThat(store.read()).isEqualTo(Map.of("at", "1"));
        }

        assertThat(specimen.rows())
                .isEqualTo(target.designer().isTransactional() ? List.of("1|a") : List.of("1|a", "2|a"));
    }

    @Test
    void aLostLeaseCannotCommit() {
        Target target = target();
        StateStore store = locked(target, awkward);
        Lease lost = store.lease();
        RowWriter writer = closing(target.openRowWriter(lost));
        insert(writer, 1);
        store.lease();

        assertThat(failure(() -> {
                    insert(writer, 2);
                    writer.commit(Map.of("at", "1"));
                }))
                .isEqualTo(Problem.Code.LEASE_LOST);
        assertThat(failure(() -> store.write(lost, Map.of("at", "1"), List.of())))
                .isEqualTo(Problem.Code.LEASE_LOST);
        assertThat(specimen.rows()).isEqualTo(target.designer().isTransactional() ? List.of() : List.of("1|a"));
        assertThat(store.read()).isEmpty();
    }

    @Test
    void aLeaseFromBeforeAResetStaysLost() {
        StateStore store = locked(target(), awkward);
        Lease lost = store.lease();
        store.clear();
        store.lease();
        assertThat(failure(() -> store.write(lost, Map.of("at", "1"), List.of())))
                .isEqualTo(Problem.Code.LEASE_LOST);
    }

    private void insert(RowWriter writer, int key) {
        writer.apply(ontoItself(table()), new Write.Insert(List.of(specimen.row(key, "a"))));
    }
}
