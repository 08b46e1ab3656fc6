package org.crossdock.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.crossdock.servers.Product;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Takes the pairs in turn, a migration for each, until enough faults have struck. */
@Command(name = "releng/soak", description = "Migrates under live writes and faults, and compares the result.")
public final class Soak implements Callable<Integer> {
    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Chooses the faults, their moments and the writes; 1 by default.")
    long seed = 1;

    @Option(names = "--faults", paramLabel = "N", description = "At least this many; 200 by default.")
    int faults = 200;

    @Option(
            names = "--endurance",
            paramLabel = "N",
            description = "The faults that one process must outlive in each round; 7 by default.")
    int endurance = 7;

    @Option(names = "--help", usageHelp = true, description = "Show this.")
    boolean help;

    @Parameters(paramLabel = "PAIR", description = "Any of ${COMPLETION-CANDIDATES}; all by default.")
    List<Pair> pairs = List.of(Pair.values());

    public static void main(String[] arguments) {
        // Thrift brings a logging interface along, which would complain that nothing listens.
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        System.exit(new CommandLine(new Soak()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        Path logs = Files.createTempDirectory(Product.repository().resolve("tests/soak/target"), "seed-" + seed + "-");
        Random seeds = new Random(seed);
        Tally tally = new Tally();
        List<Aim> aims = Round.whole(endurance);
        List<String> failures = new ArrayList<>();
        try (Fleet fleet = new Fleet()) {
            // A round that fails strikes fewer.
            int rounds = Math.max(pairs.size(), (faults - 1) / aims.size() + 1);
            for (int number = 1; number <= rounds; number++) {
                Pair pair = pairs.get((number - 1) % pairs.size());
                Path folder = Files.createDirectory(logs.resolve(number + "-" + pair));
                System.out.println("Round " + number + ": " + pair);
                Random random = new Random(seeds.nextLong());
                Round.Choice rarest = (aim, possible) -> tally.rarest(aim, possible, random);
                try (Round round =
                        pair.begin(fleet, "soak" + number, new Round.Setting(folder, random, rarest, tally))) {
                    round.play(aims);
                } catch (Exception failure) {
                    failures.add("FAILED " + folder + ": " + failure.getMessage());
                    failure.printStackTrace(System.out);
                }
            }
        }
        System.out.println(tally);
        failures.forEach(System.out::println);
        System.out.printf(
                "Seed %d: %d faults, %d failed rounds. The logs are in %s%n",
                seed, tally.total(), failures.size(), logs);
        return failures.isEmpty() ? 0 : 1;
    }
}
