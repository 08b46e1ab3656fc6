package org.crossdock.ui.kit;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Numbers, times and paths as the screens show them. */
public final class Units {
    private static final DateTimeFormatter MOMENT =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(ZoneId.systemDefault());

    private static final Path HOME = Path.of(System.getProperty("user.home"));

    private Units() {}

    public static String exact(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Such as "1 table" or "1,200 tables". */
    public static String count(long count, String noun) {
        return exact(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String rough(double count) {
        return scaled(count, "", " k", " M", " G", " T");
    }

    public static String bytes(double bytes) {
        return scaled(bytes, " B", " kB", " MB", " GB", " TB", " PB");
    }

    private static String scaled(double amount, String... units) {
        double value = amount;
        int unit = 0;
        for (; value >= 999.5 && unit < units.length - 1; unit++) {
            value /= 1000;
        }
        return String.format(Locale.ROOT, unit > 0 && value < 99.95 ? "%.1f" : "%.0f", value) + units[unit];
    }

    public static String clock(Duration span) {
        return span.toHours() > 0
                ? String.format(Locale.ROOT, "%d:%02d:%02d", span.toHours(), span.toMinutesPart(), span.toSecondsPart())
                : String.format(Locale.ROOT, "%d:%02d", span.toMinutes(), span.toSecondsPart());
    }

    public static String lag(Duration lag) {
        if (lag.toSeconds() < 1) {
            return lag.toMillis() + " ms";
        }
        return lag.toMinutes() < 1 ? String.format(Locale.ROOT, "%.1f s", lag.toMillis() / 1000.0) : clock(lag);
    }

    public static String percent(double fraction) {
        return (int) (fraction * 100) + " %";
    }

    public static String moment(Instant instant) {
        return MOMENT.format(instant);
    }

    /** With a tilde for the user's home. */
    public static String path(Path file) {
        return file.startsWith(HOME)
                ? Path.of("~").resolve(HOME.relativize(file)).toString()
                : file.toString();
    }

    /** The reverse of {@link #path}. */
    public static Path typedPath(String text) {
        Path typed = Path.of(text);
        return (typed.startsWith("~") ? HOME.resolve(Path.of("~").relativize(typed)) : typed)
                .toAbsolutePath()
                .normalize();
    }

    /** A constant as a word, such as "Copying". */
    public static String word(Enum<?> constant) {
        return constant.name().charAt(0)
                + constant.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
