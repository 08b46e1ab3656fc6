package org.crossdock.spi.data;

/**
 * A date with a time of day: the year, month and day packed in an int, then microseconds since midnight in a long.
 * The fields stay apart, since MySQL holds dates that no calendar has. Years before Christ are negative.
 */
public final class Moments {
    public static final int INFINITY = Integer.MAX_VALUE;
    public static final int MINUS_INFINITY = Integer.MIN_VALUE;
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    private Moments() {}

    public static int date(int year, int month, int day) {
        if (year > 4_000_000) {
            throw new UnfitValue("The year " + year + " is too far off to be converted.");
        }
        return year << 9 | month << 5 | day;
    }

    public static long time(long hours, int minutes, int seconds, long micros) {
        return (hours * 3600 + minutes * 60L + seconds) * MICROS_PER_SECOND + micros;
    }

    public static void put(Bytes row, int date, long time) {
        row.putInt(Integer.BYTES + Long.BYTES).putInt(date).putLong(time);
    }

    public static int dateOf(Cursor value) {
        return Bytes.intAt(value.array(), value.start());
    }

    public static long timeOf(Cursor value) {
        return Bytes.longAt(value.array(), value.start() + Integer.BYTES);
    }

    public static boolean isFinite(int date) {
        return date != INFINITY && date != MINUS_INFINITY;
    }

    public static int year(int date) {
        return date >> 9;
    }

    public static int month(int date) {
        return date >> 5 & 15;
    }

    public static int day(int date) {
        return date & 31;
    }
}
