package org.crossdock.soak;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.crossdock.servers.Proxy;
import org.crossdock.servers.load.SqlDatabase;

/** One task from its start to its end, which reaches its servers through proxies, with a fault at each of some aims. */
abstract class Round implements AutoCloseable {
    private static final Duration REFUSAL = Duration.ofSeconds(3);

    final String task;
    final Operator operator;
    final Random random;

    private final Business business;
    private final Setting setting;
    private final Proxy toSource;
    private final Proxy toTarget;
    private final Trap trap = new Trap();
    private final List<Proxy.Link> stalled = new ArrayList<>();
    private final long began = System.nanoTime();

    /** @param folder for the task's file and the commands' output */
    record Setting(Path folder, Random random, Choice choice, Tally tally) {}

    /** Picks the next fault. */
    interface Choice {
        Fault at(Aim aim, Predicate<Fault> possible);
    }

    Round(Business business, Setting setting) throws IOException {
        this.business = business;
        this.setting = setting;
        random = setting.random();
        toSource = proxy(business.source());
        toTarget = proxy(business.target());
        task = setting.folder().getFileName().toString();
        operator = new Operator(Files.writeString(setting.folder().resolve("task.yaml"), """
                version: 1
                name: %s
                sources: [{id: main, url: "%s", password: "%s"}]
                target: {url: "%s", password: "%s"}
                retry: {longest-delay: 1, stall: 2, lease: 3}
                %s""".formatted(
                        task,
                        toSource.url(business.source().url()),
                        business.source().deployment().password(),
                        toTarget.url(business.target().url()),
                        business.target().deployment().password(),
                        business.keys())));
    }

    private Proxy proxy(Business.End end) throws IOException {
        Proxy proxy = new Proxy(URI.create(end.url()).getPort());
        proxy.intercept(trap);
        return proxy;
    }

    /** Every aim, with so many faults for one process to outlive. */
    static List<Aim> whole(int endurance) {
        return Stream.of(
                        List.of(
                                Aim.CHECK,
                                Aim.SCHEMA,
                                Aim.COPY,
                                Aim.COPY,
                                Aim.INDEXES,
                                Aim.STREAM,
                                Aim.STREAM,
                                Aim.BACKLOG),
                        Collections.nCopies(endurance, Aim.ENDURANCE),
                        List.of(Aim.VERIFY, Aim.CUTOVER))
                .flatMap(List::stream)
                .toList();
    }

    /** The aims come in the order of their constants. */
    abstract void play(List<Aim> aims) throws IOException, SQLException;

    /** Has the traffic held some packets after the condition first holds. Returns whether it is, by the time of asking. */
    final BooleanSupplier setTrap(Aim aim, BooleanSupplier begun) {
        trap.set(begun, random.nextInt(aim.packets));
        return () -> trap.caught().isPresent();
    }

    /**
     * Strikes while the traffic is held, and then lets it go.
     *
     * @param hit what the product was really doing
     */
    final Fault inflict(Aim aim, Aim hit, Command victim) throws SQLException {
        Fault fault = setting.choice().at(aim, candidate -> suits(candidate, aim));
        boolean all = random.nextBoolean();
        setting.tally().add(hit, fault);
        say(Tally.word(fault) + " in " + Tally.word(hit));
        Deployment server = (fault.isOnSource() ? business.source() : business.target()).deployment();
        List<Proxy.Link> links = (fault.isOnSource() ? toSource : toTarget).links();
        List<Proxy.Link> chosen = all
                ? links
                : trap.caught().filter(links::contains).map(List::of).orElse(links);
        switch (fault) {
            case KILL -> victim.close();
            case STOP -> victim.stop();
            case CRASH_SOURCE, CRASH_TARGET -> server.crashAndRecover();
            case CUT_SOURCE, CUT_TARGET -> chosen.forEach(Proxy.Link::cut);
            case STALL_SOURCE, STALL_TARGET -> {
                chosen.forEach(Proxy.Link::stall);
                stalled.addAll(chosen);
            }
            case REFUSE_WRITES -> refuseWrites(server, victim);
        }
        trap.release();
        return fault;
    }

    final void cutTarget() {
        toTarget.links().forEach(Proxy.Link::cut);
    }

    final void cutStalled() {
        stalled.forEach(Proxy.Link::cut);
        stalled.clear();
    }

    /** Ends a round that has gone well, unless a command has printed what it should not. */
    final void conclude(String result) {
        operator.requireNeverPrinted(
                business.source().deployment().password(),
                business.target().deployment().password(),
                "fault of its own",
                "\tat ");
        say(result);
    }

    private boolean suits(Fault fault, Aim aim) {
        return !(fault.endsProcess() && aim == Aim.ENDURANCE)
                && (fault != Fault.CRASH_SOURCE
                        || business.source().deployment().isDurable());
    }

    /** Until the product has said something about it, or for a while. */
    private void refuseWrites(Deployment target, Command victim) throws SQLException {
        String printed = victim.printed();
        CompletableFuture<Boolean> refusing = CompletableFuture.supplyAsync(() -> SqlDatabase.unchecked(() -> {
            target.refuseWrites(true);
            return true;
        }));
        // MySQL turns read-only only once the statements that the trap holds have ended.
        Operator.holdsWithin(Duration.ofMillis(500), Operator.GLANCE, refusing::isDone);
        trap.release();
        refusing.join();
        try {
            Operator.holdsWithin(REFUSAL, Operator.GLANCE, () -> !victim.isAlive() || victim.hasRetriedSince(printed));
        } finally {
            target.refuseWrites(false);
        }
    }

    final void say(String line) {
        System.out.printf("  %5.1f s  %s%n", (System.nanoTime() - began) / 1e9, line);
    }

    @Override
    public void close() throws IOException {
        try (business;
                toSource;
                toTarget;
                operator) {
            trap.release();
        }
    }
}
