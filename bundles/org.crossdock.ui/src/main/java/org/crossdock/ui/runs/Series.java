package org.crossdock.ui.runs;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The points of a chart, each from 0 to 1 in both directions, and the scales that they are on. */
record Series(List<List<Series.Spot>> lines, double top, Duration span) {
    private static final Duration LEAST_SPAN = Duration.ofSeconds(30);
    private static final Duration MOST_SPAN = Duration.ofMinutes(5);
    private static final Duration GAP = Duration.ofSeconds(5);

    record Spot(double x, double y) {}

    /** A line breaks where there is no value, or where the task did not run. */
    static Series of(List<RunState.Sample> all, ToDoubleFunction<RunState.Sample> value) {
        Instant end = all.isEmpty() ? Instant.EPOCH : all.get(all.size() - 1).at();
        List<RunState.Sample> samples = all.stream()
                .filter(sample -> !sample.at().isBefore(end.minus(MOST_SPAN)))
                .toList();
        Instant start = samples.isEmpty() ? end : samples.get(0).at();
        Duration span = Collections.max(List.of(Duration.between(start, end), LEAST_SPAN));
        double top = roundUp(samples.stream()
                .mapToDouble(value)
                .filter(Double::isFinite)
                .max()
                .orElse(0));
        List<List<Spot>> lines = new ArrayList<>();
        Instant last = Instant.MIN;
        for (RunState.Sample sample : samples) {
            double amount = value.applyAsDouble(sample);
            if (Double.isFinite(amount)) {
                if (sample.at().isAfter(last.plus(GAP))) {
                    lines.add(new ArrayList<>());
                }
                last = sample.at();
                lines.get(lines.size() - 1)
                        .add(new Spot(
                                1 - Duration.between(last, end).toMillis() / (double) span.toMillis(), amount / top));
            }
        }
        return new Series(lines, top, span);
    }

    /** To 1, 2 or 5 times a power of ten, and at least 10. */
    static double roundUp(double amount) {
        double power = Math.pow(10, Math.floor(Math.log10(Math.max(amount, 10))));
        return power
                * IntStream.of(1, 2, 5)
                        .filter(step -> step * power >= amount)
                        .findFirst()
                        .orElse(10);
    }
}
