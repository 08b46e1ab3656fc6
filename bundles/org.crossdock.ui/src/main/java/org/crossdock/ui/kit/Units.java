package org.crossdock.ui.kit;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.crossdock.engine.progress.Amounts;

/** Times, paths and constants as the screens show them. */
public final class Units {
    private static final DateTimeFormatter MOMENT =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(ZoneId.systemDefault());

    private static final Path HOME = Path.of(System.getProperty("user.home"));

    private Units() {}

    public static String clock(Duration span) {
        return span.toHours() > 0
                ? String.format(Locale.ROOT, "%d:%02d:%02d", span.toHours(), span.toMinutesPart(), span.toSecondsPart())
                : String.format(Locale.ROOT, "%d:%02d", span.toMinutes(), span.toSecondsPart());
    }

    /** Short enough for a cell or an axis. */
    public static String lag(Duration lag) {
        return lag.toMinutes() < 1 ? Amounts.duration(lag) : clock(lag);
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
