package org.crossdock.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.crossdock.servers.Programs;

/**
 * What one attempt took.
 *
 * @param peakKilobytes the resident memory of its largest process; 0 where the work is a server's own
 */
record Measurement(Duration time, long peakKilobytes) {
    interface Work {
        void run() throws Exception;
    }

    static Measurement of(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return new Measurement(Duration.ofNanos(System.nanoTime() - start), 0);
    }

    /** A whole process, from its start to its exit. */
    static Measurement of(ProcessBuilder command) throws Exception {
        Path memory = Files.createTempFile("crossdock-memory", null);
        try {
            command.command()
                    .addAll(
                            0,
                            List.of(Programs.require("time", "install GNU time"), "-f", "%M", "-o", memory.toString()));
            Duration time = of(() -> Programs.run(command)).time();
            return new Measurement(time, Long.parseLong(Files.readString(memory).strip()));
        } finally {
            Files.delete(memory);
        }
    }

    Measurement then(Measurement next) {
        return new Measurement(time.plus(next.time), Math.max(peakKilobytes, next.peakKilobytes));
    }

    double seconds() {
        return time.toNanos() / 1e9;
    }
}
