package org.crossdock.ui.runs;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.crossdock.engine.Order;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.Unit;
import org.crossdock.spi.Problem;

/** A limit on rows or files a second, as it is typed and shown. */
final class Throttle {
    private static final String OWN = "As in the task";
    private static final String NONE = "No limit";

    private Throttle() {}

    static List<String> choices(Unit unit) {
        return Stream.concat(
                        LongStream.of(0, 1_000, 10_000, 100_000, 1_000_000).mapToObj(limit -> text(limit, unit)),
                        Stream.of(OWN))
                .toList();
    }

    static String text(long perSecond, Unit unit) {
        return perSecond == 0 ? NONE : Amounts.exact(perSecond) + " " + unit.noun() + "s/s";
    }

    static Order.Throttle parse(String text) {
        if (text.strip().equalsIgnoreCase(OWN)) {
            return new Order.Throttle(OptionalLong.empty());
        }
        return Order.Throttle.parse(
                        text.isBlank() || text.strip().equalsIgnoreCase(NONE) ? "0" : text.replace("files/s", ""))
                .orElseThrow(() -> new Problem(
                                Problem.Code.BAD_TASK,
                                "Throttle",
                                text + " is not a whole number of rows a second.",
                                "Type one such as 5000 or 20k, or choose No limit.")
                        .exception());
    }
}
