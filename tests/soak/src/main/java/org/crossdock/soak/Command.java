package org.crossdock.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.crossdock.servers.Product;
import org.crossdock.servers.Programs;
import org.crossdock.servers.load.SqlDatabase;

/** A process of the product, with all that it prints in one file. */
final class Command implements AutoCloseable {
    private final Process process;
    private final Path log;

    Command(Path log, Object... arguments) throws IOException {
        this.log = log;
        ProcessBuilder command =
                Product.command(arguments).redirectErrorStream(true).redirectOutput(log.toFile());
        command.environment().put("CROSSDOCK_OPTS", "-Xmx192m -XX:TieredStopAtLevel=1");
        command.environment().put("CROSSDOCK_ADDONS", Product.addOns().toString());
        process = command.start();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    int exitCode() {
        return process.exitValue();
    }

    String printed() {
        return SqlDatabase.unchecked(() -> new String(Files.readAllBytes(log), UTF_8));
    }

    /** @param earlier what it had printed by then */
    boolean hasRetriedSince(String earlier) {
        return printed().indexOf("Retrying", earlier.length()) >= 0;
    }

    IllegalStateException failure(String what) {
        return new IllegalStateException(
                what + ". The end of " + log.getFileName() + ":\n" + printed().replaceFirst("(?s).*(.{1500})$", "$1"));
    }

    void stop() {
        process.destroy();
    }

    /** The heap is what outlives a full collection. */
    Footprint footprint() throws IOException {
        Path own = Path.of("/proc", Long.toString(process.pid()));
        String histogram = ask("GC.class_histogram").strip();
        try (Stream<Path> threads = Files.list(own.resolve("task"));
                Stream<Path> files = Files.list(own.resolve("fd"))) {
            return new Footprint(
                    threads.count(),
                    files.filter(Command::isSocket).count(),
                    Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) >> 10);
        }
    }

    private static boolean isSocket(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
        } catch (IOException closed) {
            return false;
        }
    }

    /** Beside its log. */
    void dumpThreads() throws IOException {
        if (isAlive()) {
            Files.writeString(log.resolveSibling(log.getFileName() + ".threads"), ask("Thread.print"));
        }
    }

    private String ask(String question) {
        return Programs.run(
                Programs.ofJava("jcmd"), "-J-XX:TieredStopAtLevel=1", Long.toString(process.pid()), question);
    }

    /** With SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
