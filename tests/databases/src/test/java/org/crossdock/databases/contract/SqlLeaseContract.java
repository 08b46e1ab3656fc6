package org.crossdock.databases.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.Host;
import org.crossdock.spi.Problem;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.SchemaWriter;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.spi.target.Write;
import org.junit.jupiter.api.Test;

/** What becomes of the sessions of a runner that has fallen silent. */
abstract class SqlLeaseContract extends SqlCapability {
    SqlLeaseContract(Host host) {
        super(host);
    }

    @Test
    void aLapsedLockIsBrokenAndItsHolderCanOpenNoOtherSession() {
        Target silent = target();
        StateStore store = silent.state(task);
        assertThat(store.tryLock()).isTrue();
        StateStore impatient = withLease(target(), Duration.ZERO).state(task);
        assertThat(impatient.breakLock()).as("of a holder that is no runner").isFalse();

        store.promiseRenewals();
        store.occupy();
        RowWriter writer = writing(silent, store.lease());
        assertThat(withLease(target(), Duration.ofHours(1)).state(task).breakLock())
                .as("within the lease")
                .isFalse();
        assertThat(impatient.breakLock()).isTrue();
        assertThat(impatient.tryLock()).isTrue();

        assertThat(failure(() -> writer.commit(Map.of()))).isEqualTo(Problem.Code.CONNECTION);
        impatient.occupy();
        assertThat(failure(silent::openSchemaWriter)).isEqualTo(Problem.Code.CONNECTION);
        assertThat(specimen.rows()).isEmpty();
    }

    @Test
    void theNextRunnerEndsTheTransactionOfAWorkerThatNeverHadTheLock() {
        Target first = target();
        assertThat(first.state(task).tryLock()).isTrue();
        RowWriter worker = writing(target(), first.state(task).lease());
        Target bystander = target();
        first.close();

        Target next = target();
        Await.until("the lock", next.state(task)::tryLock);
        next.state(task).occupy();
        writing(next, next.state(task).lease()).commit(Map.of("at", "1"));

        assertThat(failure(() -> worker.commit(Map.of()))).isEqualTo(Problem.Code.CONNECTION);
        assertThat(bystander.state(task).read()).containsOnlyKeys("at");
    }

    @Test
    void aWorkerThatWakesAfterTheNextRunnerCanChangeNoSchema() {
        Target first = target();
        assertThat(first.state(task).tryLock()).isTrue();
        Target worker = target();
        worker.state(task).write(first.state(task).lease(), Map.of(), List.of());
        SchemaWriter open = closing(worker.openSchemaWriter());
        first.close();

        StateStore next = target().state(task);
        Await.until("the lock", next::tryLock);
        next.occupy();

        assertThat(failure(() -> open.create(List.of(table())))).isEqualTo(Problem.Code.CONNECTION);
        assertThat(failure(worker::openSchemaWriter)).isEqualTo(Problem.Code.CONNECTION);
    }

    @Test
    void aWriteThatIsRefusedHalfWayLeavesNothingAndTheNextOneWorks() {
        StateStore store = target().state(task);
        Lease lease = store.lease();
        store.write(lease, Map.of("kept", "1"), List.of());
        String tooLong = new Random(1).ints(5000).mapToObj(Integer::toHexString).collect(joining());

        assertThat(failure(() -> store.write(lease, Map.of(tooLong, "1"), List.of("kept"))))
                .isEqualTo(Problem.Code.SERVER);
        store.write(lease, Map.of("next", "1"), List.of());

        assertThat(store.read()).containsOnlyKeys("kept", "next");
    }

    private RowWriter writing(Target target, Lease lease) {
        RowWriter writer = closing(target.openRowWriter(lease));
        writer.apply(ontoItself(table()), new Write.Insert(List.of(row(1, "a"))));
        return writer;
    }
}
