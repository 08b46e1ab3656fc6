package org.crossdock.ui.runs;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.crossdock.spi.Problem;
import org.crossdock.ui.kit.Units;

/** A limit on rows a second, as it is typed and shown. */
final class Throttle {
    static final List<String> CHOICES = LongStream.of(0, 1_000, 10_000, 100_000, 1_000_000)
            .mapToObj(Throttle::text)
            .toList();
    private static final Pattern NUMBER = Pattern.compile(
            "(\\d{1,12}|\\d{1,3}(?:[, _]\\d{3}){1,3})\\s*(k)?(?:\\s*rows/s)?", Pattern.CASE_INSENSITIVE);

    private Throttle() {}

    static String text(long rowsPerSecond) {
        return rowsPerSecond == 0 ? "No limit" : Units.exact(rowsPerSecond) + " rows/s";
    }

    /** 0 stands for no limit. */
    static long parse(String text) {
        if (text.isBlank() || text.strip().equalsIgnoreCase(text(0))) {
            return 0;
        }
        Matcher number = NUMBER.matcher(text.strip());
        if (!number.matches()) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            "Throttle",
                            text + " is not a whole number of rows a second.",
                            "Type one such as 5000 or 20k, or choose No limit.")
                    .exception();
        }
        return Long.parseLong(number.group(1).replaceAll("\\D", "")) * (number.group(2) == null ? 1 : 1000);
    }
}
