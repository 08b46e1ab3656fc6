package org.crossdock.connector.postgres;

import java.util.HexFormat;
import org.crossdock.spi.source.Position;

/** Places in the log, as numbers and as the server writes them. A feed converts one for each transaction, which the driver's class is too slow for. */
final class Lsn {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private Lsn() {}

    static long of(Position position) {
        return parse(position.text());
    }

    static long parse(String text) {
        int slash = text.indexOf('/');
        return HexFormat.fromHexDigitsToLong(text, 0, slash) << Integer.SIZE
                | HexFormat.fromHexDigitsToLong(text, slash + 1, text.length());
    }

    static Position position(long lsn) {
        return new Position(text(lsn));
    }

    static String text(long lsn) {
        return half(lsn >>> Integer.SIZE) + "/" + half(lsn & 0xffffffffL);
    }

    private static String half(long value) {
        return HEX.toHexDigits(value, (Long.SIZE + 3 - Long.numberOfLeadingZeros(value | 1)) / 4);
    }
}
