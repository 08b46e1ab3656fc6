package org.crossdock.soak;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.crossdock.servers.load.SqlDatabase;

/** One migration from its start to its cutover, under live writes. */
final class StreamRound extends Round {
    private static final Duration SETTLING = Duration.ofSeconds(20);
    private static final int CUTOVER_TRIES = 10;

    private final LiveBusiness business;
    private final StoredState state;
    private int marks;

    StreamRound(LiveBusiness business, Setting setting) throws IOException {
        super(business, setting);
        this.business = business;
        state = new StoredState(business.target(), task);
    }

    @Override
    void play(List<Aim> aims) throws IOException, SQLException {
        business.startWrites(random);
        operator.startRunner();
        for (Aim aim : aims) {
            if (aim.compareTo(Aim.STREAM) <= 0) {
                strike(aim, () -> state.phase().compareTo(aim) >= 0, operator::runner);
            }
        }
        awaitFlow();
        business.settleSchema();
        if (aims.contains(Aim.BACKLOG)) {
            operator.runner().close();
            business.pileUp();
            operator.startRunner();
            strike(Aim.BACKLOG, business::isBacklogBeingRead, operator::runner);
        }
        if (aims.contains(Aim.ENDURANCE)) {
            endure(Collections.frequency(aims, Aim.ENDURANCE));
        }
        if (aims.contains(Aim.VERIFY)) {
            strikeVerification();
        }
        if (aims.contains(Aim.CUTOVER)) {
            strikeCutover();
        }
        finish();
    }

    /** The process is measured while the stalled connections stand, since it must let go of them by itself. A server cannot. */
    private void endure(int faults) throws IOException, SQLException {
        endStalls();
        warmUp();
        Footprint process = operator.runner().footprint();
        int connections = connections();
        for (int i = 0; i < faults; i++) {
            strike(Aim.ENDURANCE, () -> true, operator::runner);
        }
        requireNoGrowth("process", process, operator.runner()::footprint, now -> now.exceeds(process));
        endStalls();
        requireNoGrowth(
                "connections on the servers",
                connections,
                this::connections,
                now -> now > connections + Footprint.SPARE);
    }

    /**
     * Has the run open what it opens only on demand: a connection for its bulletins once an attempt has failed, and one for the
     * inline check once rows wait. The check may store its counts once before that.
     */
    private void warmUp() throws IOException {
        operator.awaitRunning("a retry", () -> {
            boolean retried = operator.runner().hasRetriedSince("");
            if (!retried) {
                cutTarget();
            }
            return retried;
        });
        awaitFlow();
        for (String prefix : List.of("live/bulletin", "check/", "check/")) {
            Map<String, String> before = state.read(prefix);
            operator.awaitRunning(
                    "news in " + prefix,
                    () -> before.isEmpty() || !state.read(prefix).equals(before));
        }
    }

    private void endStalls() throws IOException {
        cutStalled();
        awaitFlow();
    }

    private int connections() throws SQLException {
        return business.source().deployment().connections()
                + business.target().deployment().connections();
    }

    private <T> void requireNoGrowth(String what, T before, Callable<T> measure, Predicate<T> hasGrown)
            throws IOException {
        Deque<T> seen = new ArrayDeque<>();
        boolean settled = Operator.holdsWithin(SETTLING, Duration.ofSeconds(1), () -> {
            seen.push(measure.call());
            return !hasGrown.test(seen.element());
        });
        String change = what + ": from " + before + " to " + seen.element();
        if (!settled) {
            operator.runner().dumpThreads();
            throw operator.runner().failure("GROWTH of the " + change);
        }
        say(change);
    }

    /** It may fail to check, and must never find a difference. */
    private void strikeVerification() throws IOException, SQLException {
        Command verify = operator.start("verify");
        strike(Aim.VERIFY, () -> !verify.isAlive() || !state.read("hold/").isEmpty(), () -> verify);
        operator.awaitExit(verify, 0, 1, 2, Operator.KILLED);
    }

    /** It cannot complete while the applications write, so it is stopped at last. */
    private void strikeCutover() throws IOException, SQLException {
        Command cutover = startCutover();
        strike(Aim.CUTOVER, () -> true, () -> cutover);
        cutover.stop();
        operator.awaitExit(cutover, 1, 2, Operator.KILLED);
        awaitFlow();
    }

    /** Its gates refuse it for as long as a new table is still being copied. */
    private Command startCutover() throws IOException {
        for (int tries = 1; ; tries++) {
            Command cutover = operator.start("cutover", "--max-lag", "600", "--time-limit", "600");
            Callable<Boolean> begun = () -> cutover.printed().contains("Take the stream over");
            operator.await("a cutover to begin", () -> !cutover.isAlive() || begun.call());
            if (SqlDatabase.unchecked(begun)) {
                return cutover;
            }
            if (tries == CUTOVER_TRIES) {
                throw cutover.failure("No cutover begins");
            }
            awaitFlow();
        }
    }

    private void finish() throws IOException, SQLException {
        awaitFlow();
        business.stopWrites();
        Command cutover = startCutover();
        operator.awaitExit(cutover, 0, 1, 2, 3);
        List<String> differences = business.differences();
        if (cutover.exitCode() != 0 || !differences.isEmpty()) {
            throw cutover.failure(
                    "The cutover ended with " + cutover.exitCode() + ", and the differences are " + differences);
        }
        operator.awaitExit(operator.runner(), 0);
        conclude("cut over, and equal");
    }

    /** Waits until a write of now has reached the target. */
    private void awaitFlow() throws IOException {
        operator.awaitRunning("the stream", () -> state.phase() == Aim.STREAM);
        operator.awaitRunning("a write to arrive", business.mark(++marks));
    }

    private void strike(Aim aim, BooleanSupplier begun, Supplier<Command> doer) throws IOException, SQLException {
        operator.awaitRunning("the phase " + Tally.word(aim), setTrap(aim, begun)::getAsBoolean);
        Command victim = doer.get();
        Aim hit = aim.compareTo(Aim.STREAM) < 0 ? state.phase() : victim.isAlive() ? aim : Aim.STREAM;
        Fault fault = inflict(aim, hit, victim);
        if (fault == Fault.CRASH_TARGET) {
            state.close();
        }
        if (fault.endsProcess() && victim.equals(operator.runner())) {
            // The fault before may have had it refused already.
            operator.awaitExit(victim, 0, Operator.REFUSED, Operator.KILLED);
            operator.startRunner();
        }
        if (aim.compareTo(Aim.STREAM) >= 0) {
            awaitFlow();
        }
    }

    @Override
    public void close() throws IOException {
        try (state) {
            super.close();
        }
    }
}
