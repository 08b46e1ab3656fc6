package org.crossdock.benchmarks;

import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.compare.Namespace;

/** One backlog, streamed within one engine by a task without the inline check and by one with it. */
final class InlineRace {
    private static final Pattern COUNTS =
            Pattern.compile("\"compared\":(\\d+),\"skipped\":(\\d+),\"droppedRows\":(\\d+),\"droppedBatches\":(\\d+)");

    private InlineRace() {}

    static Report of(Rig rig, ServerKind kind, long scale) throws Exception {
        long size = Traffic.PLAIN.transactions(scale);
        Namespace source = rig.startSource(kind);
        source.server()
                .execute(source.database(), Traffic.PLAIN.tables(source, size).toArray(String[]::new));
        Namespace plain = rig.start(kind);
        plain.server().createDatabase("checked");
        Namespace checked = Namespace.of(plain.server(), "checked");
        Crossdock without = Crossdock.between(rig, source, plain, "all");
        Crossdock with = Crossdock.between(rig, source, checked, "all");
        Files.writeString(with.task(), "stream:\n  check: true\n", StandardOpenOption.APPEND);
        without.runFirst();
        with.run();
        AtomicInteger round = new AtomicInteger();
        Race race = new Race(
                String.format(
                        Locale.ROOT,
                        "Backlog of %,d transactions, %,d row changes",
                        size,
                        size * Traffic.PLAIN.changes()),
                () -> Traffic.PLAIN.commit(source, size, round.getAndIncrement()),
                List.of(
                        StreamRace.checked("Without the inline check", source, plain, without::run),
                        StreamRace.checked("With it", source, checked, with::run)));
        return rounds -> {
            String table = race.run(rounds);
            MatchResult counts =
                    COUNTS.matcher(with.json("status")).results().findFirst().orElseThrow();
            return table
                    + "\n\nIn all runs: %s rows compared, %s skipped, %s dropped in %s batches."
                            .formatted(counts.group(1), counts.group(2), counts.group(3), counts.group(4));
        };
    }
}
