package org.crossdock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.util.List;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns arguments into a command, and whatever goes wrong into a message and an exit code. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(
                execute(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    static int execute(PrintWriter out, PrintWriter err, String... arguments) {
        var output = new Output(out, err);
        return grammar(output, arguments)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, given) -> badUsage(e, given, err))
                .setExecutionExceptionHandler((e, command, parsed) -> failure(e, output))
                .execute(arguments);
    }

    /** Reading a command's options takes milliseconds, so the others' are left unread when one is named. */
    static CommandLine grammar(Output output, String... arguments) {
        List<Method> all = CommandLine.getCommandMethods(Commands.class, null);
        List<Method> named = all.stream()
                .filter(command -> arguments.length > 0 && command.getName().equals(arguments[0]))
                .toList();
        CommandLine grammar = new CommandLine(new Commands(output));
        (named.isEmpty() ? all : named).forEach(command -> grammar.addSubcommand(new CommandLine(command)));
        return grammar;
    }

    private static int badUsage(ParameterException e, String[] arguments, PrintWriter err) {
        if (arguments.length == 0) {
            e.getCommandLine().usage(err);
            return Exit.REFUSED;
        }
        // An argument in the wrong place may be a URL with a password in it.
        err.println(complaint(e).replaceAll("://\\S*@", "://...@"));
        UnmatchedArgumentException.printSuggestions(e, err);
        err.println("See " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
        return Exit.REFUSED;
    }

    private static String complaint(ParameterException e) {
        return e instanceof UnmatchedArgumentException stray
                        && !stray.isUnknownOption()
                        && e.getCommandLine().getParent() == null
                ? "There is no command " + stray.getUnmatched().get(0) + "."
                : String.valueOf(e.getMessage());
    }

    private static int failure(Exception e, Output output) {
        List<Problem> problems = e instanceof CrossdockException known
                ? known.problems()
                : List.of(new Problem(
                        Problem.Code.INTERNAL,
                        "crossdock",
                        e + ".",
                        "This is a fault in Crossdock: run again with CROSSDOCK_DEBUG=1, and report what it prints."));
        output.problems(problems);
        output.result(List.of(), json -> Results.problems(json, "problems", problems));
        output.debug(e);
        return problems.get(0).code() == Problem.Code.INTERNAL ? Exit.FAILED : Exit.REFUSED;
    }
}
