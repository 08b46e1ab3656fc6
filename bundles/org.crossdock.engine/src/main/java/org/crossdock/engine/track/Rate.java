package org.crossdock.engine.track;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** How fast a total has grown over the last few seconds. */
final class Rate {
    private static final long WINDOW = Duration.ofSeconds(3).toNanos();
    private static final long STEP = WINDOW / 12;

    private final Deque<Sample> samples = new ArrayDeque<>(4);

    private record Sample(long at, double total) {}

    double perSecond(long now, double total) {
        if (samples.isEmpty() || now - samples.getLast().at() >= STEP) {
            samples.add(new Sample(now, total));
        }
        while (samples.size() > 2 && now - samples.getFirst().at() > WINDOW) {
            samples.remove();
        }
        Sample first = samples.getFirst();
        return now == first.at() ? 0 : Math.max(0, total - first.total()) * 1e9 / (now - first.at());
    }
}
