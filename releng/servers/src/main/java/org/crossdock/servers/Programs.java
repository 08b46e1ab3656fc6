package org.crossdock.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and runs the machine's programs. */
public final class Programs {
    public static final boolean AS_ROOT = "root".equals(System.getProperty("user.name"));

    private Programs() {}

    /** Looks on the PATH, and where Debian puts servers. */
    public static Optional<Path> find(String name) {
        String path = System.getenv("PATH") + File.pathSeparator + "/usr/sbin";
        return Stream.of(path.split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** The program's path; if it is missing, {@code remedy} completes the sentence that says so. */
    public static String require(String name, String remedy) {
        return find(name)
                .orElseThrow(() -> new SetupException(name + " is not on the PATH: " + remedy + "."))
                .toString();
    }

    /** The folder of PostgreSQL's own programs, of which the embedded server has none. */
    public static Path ofPostgres() {
        return PostgresRecipe.chosen()
                .orElseGet(() -> Cache.conda("postgresql-17-programs", "postgresql=17"))
                .resolve("bin");
    }

    /** A program of the JDK that this runs on. */
    public static String ofJava(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Sends a signal such as STOP, for which Java has no call. */
    public static void signal(long process, String name) {
        run("bash", "-c", "kill -s " + name + " " + process);
    }

    public static String run(String... command) {
        return run(new ProcessBuilder(command));
    }

    /** Runs a command that must succeed, and returns all that it printed. */
    public static String run(ProcessBuilder command) {
        String name = String.join(" ", command.command());
        try {
            Process process = command.redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new SetupException(name + " failed:\n" + output);
            }
            return output;
        } catch (IOException e) {
            throw new SetupException(name + " could not be run: " + e.getMessage(), e);
        }
    }
}
