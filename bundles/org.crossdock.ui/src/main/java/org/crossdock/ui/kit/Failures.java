package org.crossdock.ui.kit;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Problems;
import org.eclipse.core.runtime.ILog;
import org.eclipse.core.runtime.Platform;

/** Tells failures as problems with a remedy. */
public final class Failures {
    public static final int MOST_SUBJECTS = 10;
    private static final int MOST_PROBLEMS = 100;

    private Failures() {}

    public static List<Problem> problems(Exception failure) {
        if (failure instanceof CrossdockException known) {
            return known.problems();
        }
        ILog.of(Failures.class).error("Unexpected failure", failure);
        return List.of(new Problem(
                Problem.Code.INTERNAL,
                "Crossdock",
                failure + ".",
                "Please report it, with the file " + Platform.getLogFileLocation() + "."));
    }

    public static CrossdockException cannotWrite(Path file, IOException failure) {
        return new Problem(
                        Problem.Code.BAD_TASK,
                        file.toString(),
                        "The file cannot be written (" + failure + ").",
                        "Check that its folder may be written to and that the disk has room.")
                .exception(failure);
    }

    public static String text(List<Problem> problems) {
        return text(problems, MOST_PROBLEMS);
    }

    /** Problems that differ only in their subject are told once. Past the most problems, and as many fixes of one, the rest are counted. */
    static String text(List<Problem> problems, int most) {
        List<String> texts = Problems.merged(problems, MOST_SUBJECTS).stream()
                .map(problem -> (problem.subject() + ": " + problem.cause() + "\n" + problem.remedy() + "\n"
                                + cut(statements(problem), most, "\n", "-- and %s more, which Check lists"))
                        .strip())
                .toList();
        return cut(texts, most, "\n\n", "And %s more.");
    }

    private static String cut(List<String> parts, int most, String gap, String rest) {
        return parts.stream().limit(most).collect(joining(gap))
                + (parts.size() > most ? gap + rest.formatted(Amounts.exact(parts.size() - most)) : "");
    }

    /** The statements that fix a problem, ready to be pasted. */
    public static String script(Problem problem) {
        return String.join("\n", statements(problem));
    }

    private static List<String> statements(Problem problem) {
        return problem.fix().stream().map(statement -> statement + ";").toList();
    }
}
