package org.crossdock.soak;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.crossdock.servers.load.SqlDatabase;

/** A task of files that is run again and again, as on a schedule. The source changes before each run, and at each fault. */
final class ReplicaRound extends Round {
    /** How often a reader looks at the replica. */
    private static final Duration LOOK = Duration.ofMillis(300);

    private static final int MOST_ESCAPES = 10;

    private final HiveBusiness business;

    ReplicaRound(HiveBusiness business, Setting setting) throws IOException {
        super(business, setting);
        this.business = business;
    }

    /** A run has only its check and its copy, so the aims at later phases fall to the copy. */
    @Override
    void play(List<Aim> aims) throws IOException, SQLException {
        for (Aim aim : aims) {
            if (aim == Aim.VERIFY) {
                strikeVerification();
            } else {
                strikeRun(aim.compareTo(Aim.COPY) < 0 ? Aim.CHECK : Aim.COPY);
            }
        }
        requireEqualAfter(changeAndRun());
        requireEqualAfter(operator.start("verify"));
        conclude("replicated, and equal");
    }

    /** A run waits an outage out once it has written. A refusal of the metastore fails it, and the next run goes on. */
    private void strikeRun(Aim aim) throws IOException, SQLException {
        Command run = catchOne(aim, () -> aim == Aim.CHECK || business.isCopying(task), this::changeAndRun);
        business.change();
        Fault fault = inflict(aim, business.isCopying(task) ? Aim.COPY : Aim.CHECK, run);
        readUntilTheEnd(run);
        int cutShort = switch (fault) {
            case KILL -> Operator.KILLED;
            case STOP, REFUSE_WRITES -> 1;
            default -> 0;
        };
        operator.awaitExit(run, 0, Operator.REFUSED, cutShort);
    }

    /** It may fail to check, and must never find a difference. */
    private void strikeVerification() throws IOException, SQLException {
        requireEqualAfter(changeAndRun());
        Command verify = catchOne(Aim.VERIFY, () -> true, () -> operator.start("verify"));
        inflict(Aim.VERIFY, Aim.VERIFY, verify);
        operator.awaitExit(verify, 0, 1, Operator.REFUSED, Operator.KILLED);
    }

    private Command changeAndRun() throws IOException {
        business.change();
        operator.startRunner();
        return operator.runner();
    }

    /** Starts commands until the trap holds one. Each that ends first must have done its work. */
    private Command catchOne(Aim aim, BooleanSupplier begun, Callable<Command> start) throws IOException {
        BooleanSupplier caught = setTrap(aim, begun);
        for (int escapes = 0; escapes < MOST_ESCAPES; escapes++) {
            Command command = SqlDatabase.unchecked(start);
            operator.await("the phase " + Tally.word(aim), () -> caught.getAsBoolean() || !command.isAlive());
            if (caught.getAsBoolean()) {
                requireWhole();
                return command;
            }
            requireEqualAfter(command);
        }
        throw operator.runner().failure("No command was caught in the phase " + Tally.word(aim));
    }

    private void requireEqualAfter(Command command) throws IOException {
        readUntilTheEnd(command);
        operator.awaitExit(command, 0);
        List<String> differences = business.differences();
        if (!differences.isEmpty()) {
            throw operator.runner().failure("The differences are " + differences);
        }
    }

    private void readUntilTheEnd(Command command) throws IOException {
        operator.await("a command to end", () -> {
            boolean ended = Operator.holdsWithin(LOOK, Operator.GLANCE, () -> !command.isAlive());
            requireWhole();
            return ended;
        });
    }

    private void requireWhole() {
        List<Path> incomplete = business.incompleteFolders();
        if (!incomplete.isEmpty()) {
            throw operator.runner().failure("The replica points at the incomplete " + incomplete);
        }
    }
}
