package org.crossdock.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.crossdock.engine.Engine;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.progress.Glances;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.task.Credentials;
import org.crossdock.task.Task;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command {@code verify}. */
record Verify(Engine engine, Task task, Output output) {
    private static final Duration NEWS = Duration.ofSeconds(5);

    /** At most one of these. */
    static final class Choice {
        @Option(names = "--repair", description = "Make the target's rows equal to the source's.")
        boolean repair;

        @Option(
                names = "--repair-sql",
                paramLabel = "FILE",
                description = "Write the statements that would do so to a new file.")
        @Nullable
        Path script;

        @Option(names = "--last", description = "Only show the result that is stored in the target.")
        boolean last;
    }

    int execute(Choice choice, boolean recheck) {
        if (choice.last && recheck) {
            throw Usage.refusal(
                    "--last", "It compares nothing, so it does not go with --recheck.", "Give one of them.");
        }
        if (choice.last) {
            return reporting(this::last);
        }
        Path file = choice.script;
        if (file != null && Files.exists(file)) {
            throw Usage.refusal(file.toString(), "The file exists.", "Remove it, or name another.");
        }
        Verifier verifier = engine.verifier(
                task,
                Credentials.STANDARD,
                recheck ? Verifier.Scope.EARLIER_DIFFERENCES : Verifier.Scope.ALL,
                file != null
                        ? new Verifier.Remedy.Script(file)
                        : choice.repair ? Verifier.Remedy.REPAIR : Verifier.Remedy.NONE);
        // A signal gives up a hold at once, which would otherwise take some seconds to lapse.
        return Interruptible.run(verifier::stop, () -> reporting(() -> watch(verifier, file)));
    }

    private int reporting(Supplier<Verification> work) {
        try {
            return report(work.get());
        } catch (CrossdockException failure) {
            if (failure.problems().get(0).code() == Problem.Code.BAD_TASK) {
                throw failure;
            }
            return couldNotCheck(failure.problems());
        } catch (CancellationException stopped) {
            return couldNotCheck(List.of());
        }
    }

    private Verification last() {
        return engine.lastVerification(task, Credentials.STANDARD)
                .orElseThrow(() -> new Problem(
                                Problem.Code.STATE_MISMATCH,
                                "Task " + task.name(),
                                "It has not been verified.",
                                "Run verify without --last.")
                        .exception());
    }

    private Verification watch(Verifier verifier, @Nullable Path script) {
        Verification result = Glances.during(
                verifier::execute, NEWS.toMillis(), () -> output.err().println(verifier.status()));
        if (script != null) {
            output.err()
                    .println(Text.line(
                            Files.exists(script)
                                    ? "Wrote the repair to " + script + "."
                                    : "There is no repair to write."));
        }
        return result;
    }

    private int report(Verification result) {
        output.problems(result.tables().stream()
                .flatMap(table -> table.problems().stream())
                .toList());
        output.result(VerifyReport.text(result), json -> VerifyReport.json(json.put("task", task.name()), result));
        return switch (result.verdict()) {
            case EQUAL -> Exit.DONE;
            case UNCHECKED -> Exit.FAILED;
            case DIFFERS -> Exit.DIFFERS;
        };
    }

    private int couldNotCheck(List<Problem> problems) {
        output.problems(problems);
        output.result(
                List.of("Could not check."),
                json -> Results.problems(
                        json.put("task", task.name()).put("verdict", Verification.Verdict.UNCHECKED),
                        "problems",
                        problems));
        return Exit.FAILED;
    }
}
