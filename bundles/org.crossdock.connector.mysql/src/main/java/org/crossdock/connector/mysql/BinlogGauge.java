package org.crossdock.connector.mysql;

import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.LogGauge;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Reshape;
import org.crossdock.spi.source.Subscription;

/** Counts by reading the binlog, since the server's own counters cover all tables at once. */
record BinlogGauge(MyLink link) implements LogGauge {
    @Override
    public Retention retention() {
        Map<String, String> settings = link.variables(
                "binlog_expire_logs_seconds",
                "expire_logs_days",
                "binlog_expire_logs_auto_purge",
                "max_binlog_total_size",
                "binlog_space_limit");
        Function<String, Double> number = name -> Double.valueOf(settings.getOrDefault(name, "0"));
        return new Retention(
                Stream.of(
                                number.apply("binlog_expire_logs_seconds"),
                                number.apply("expire_logs_days")
                                        * Duration.ofDays(1).toSeconds())
                        .filter(seconds -> seconds > 0 && !"OFF".equals(settings.get("binlog_expire_logs_auto_purge")))
                        .map(seconds -> Duration.ofSeconds(seconds.longValue()))
                        .findFirst(),
                Stream.of("max_binlog_total_size", "binlog_space_limit")
                        .map(number)
                        .mapToLong(Double::longValue)
                        .filter(bytes -> bytes > 0)
                        .min());
    }

    @Override
    public Supplier<Traffic> watch(Subscription subscription) {
        LogServer server = new LogServer(link);
        LogPosition start = server.end();
        return () -> {
            Binlog log = new Binlog(link);
            Position end = log.end();
            Place from = start.place().orElseThrow();
            long bytes = server.fileEnds().stream()
                            .filter(place -> !place.isBefore(from))
                            .mapToLong(Place::offset)
                            .sum()
                    - from.offset();
            Tally tally = new Tally(start.position());
            try (ChangeFeed feed = log.open(subscription, start.position())) {
                while (!tally.reshaped && log.order().compare(tally.reached, end) < 0) {
                    feed.read(tally);
                }
            }
            if (tally.reshaped) {
                throw link.sessions
                        .problem(
                                Problem.Code.BUSY,
                                "A table's schema changed while the source's writes were counted.",
                                "Try again.")
                        .exception();
            }
            return new Traffic(tally.changes, bytes);
        };
    }

    private static final class Tally implements ChangeSink {
        private Position reached;
        private long changes;
        private boolean reshaped;

        Tally(Position start) {
            reached = start;
        }

        @Override
        public void change(int table, Change change) {
            changes++;
        }

        @Override
        public void commit(Position position, long ageMillis) {
            reached = position;
        }

        @Override
        public void reshape(Reshape reshape) {
            reshaped = true;
        }

        @Override
        public void tablesAppeared() {
            // Their writes are not the task's yet.
        }
    }
}
