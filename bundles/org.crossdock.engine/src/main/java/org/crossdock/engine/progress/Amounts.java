package org.crossdock.engine.progress;

import java.time.Duration;
import java.util.Locale;

/** Numbers and times as the terminal and the workbench both tell them. */
public final class Amounts {
    private Amounts() {}

    public static String exact(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Such as "1 table" or "1,200 tables". */
    public static String count(long count, String noun) {
        return exact(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** For a column in which the few numbers that matter should stand out. */
    public static String unlessZero(long count) {
        return count == 0 ? "" : exact(count);
    }

    public static String rough(double count) {
        return scaled(count, "", " k", " M", " G", " T");
    }

    public static String bytes(double bytes) {
        return scaled(bytes, " B", " kB", " MB", " GB", " TB", " PB");
    }

    public static String percent(double fraction) {
        return (int) (fraction * 100) + " %";
    }

    public static String duration(Duration time) {
        if (time.toSeconds() < 1) {
            return time.toMillis() + " ms";
        }
        if (time.toMinutes() == 0) {
            return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
        }
        return time.toHours() == 0
                ? time.toMinutes() + " min " + time.toSecondsPart() + " s"
                : time.toHours() + " h " + time.toMinutesPart() + " min";
    }

    private static String scaled(double amount, String... units) {
        double value = amount;
        int unit = 0;
        for (; value >= 999.5 && unit < units.length - 1; unit++) {
            value /= 1000;
        }
        return String.format(Locale.ROOT, unit > 0 && value < 99.95 ? "%.1f" : "%.0f", value) + units[unit];
    }
}
