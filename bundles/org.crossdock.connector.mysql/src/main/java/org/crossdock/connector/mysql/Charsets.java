package org.crossdock.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a server's character sets. Java's tables for them differ from MySQL's here and there, so the server is asked
 * what each character means, the first time that it is met.
 */
final class Charsets {
    private static final Map<String, String> UNICODE =
            Map.of("ucs2", "UTF-16BE", "utf16", "UTF-16BE", "utf16le", "UTF-16LE", "utf32", "UTF-32BE");
    private static final int LONGEST_CHARACTER = 4;

    private final Session session;
    private final Map<String, Prefix> tables = new ConcurrentHashMap<>();

    /** Some bytes: a whole character, or else the start of the longer ones that follow from it. */
    private record Prefix(byte[] utf8, @Nullable Prefix[] longer) {
        static Prefix partial() {
            return new Prefix(new byte[0], new Prefix[256]);
        }
    }

    Charsets(Session session) {
        this.session = session;
    }

    TextDecoder decoder(Column column) {
        String charset =
                MyTypes.charset(column).filter(name -> column.type().isText()).orElse("");
        if (charset.isEmpty()) {
            return Rows::putBytes;
        }
        String unicode = UNICODE.get(charset);
        if (unicode != null) {
            CharsetDecoder decoder = Charset.forName(unicode).newDecoder();
            return (row, bytes, from, length) -> {
                try {
                    Rows.putText(
                            row,
                            decoder.decode(ByteBuffer.wrap(bytes, from, length)).toString());
                } catch (CharacterCodingException e) {
                    throw unreadable(charset);
                }
            };
        }
        Prefix root = tables.computeIfAbsent(charset, name -> Prefix.partial());
        return (row, bytes, from, length) -> decode(charset, root, bytes, from, from + length, row);
    }

    private void decode(String charset, Prefix root, byte[] text, int from, int to, Bytes row) {
        int begun = Rows.begin(row);
        Prefix seen = root;
        int start = from;
        for (int at = from; at < to && at - start < LONGEST_CHARACTER; at++) {
            Prefix next = seen.longer()[text[at] & 0xff];
            if (next == null) {
                // Two threads may both ask, and get the same answer.
                next = ask(charset, HexFormat.of().formatHex(text, start, at + 1));
                seen.longer()[text[at] & 0xff] = next;
            }
            seen = next;
            if (next.utf8().length > 0) {
                row.put(next.utf8());
                seen = root;
                start = at + 1;
            }
        }
        if (start < to) {
            row.truncate(begun);
            throw unreadable(charset);
        }
        Rows.end(row, begun);
    }

    /** The server gives NULL, a question mark or U+FFFD for what is no character, or has none in Unicode. */
    private Prefix ask(String charset, String hex) {
        byte[] utf8 = HexFormat.of()
                .parseHex(session.text(
                        "SELECT HEX(CONVERT(CONVERT(X'" + hex + "' USING " + charset + ") USING utf8mb4))"));
        String meaning = new String(utf8, UTF_8);
        return meaning.codePoints().count() == 1 && !meaning.equals("\uFFFD") && meaning.equals("?") == hex.equals("3f")
                ? new Prefix(utf8, new Prefix[0])
                : Prefix.partial();
    }

    private static UnfitValue unreadable(String charset) {
        return new UnfitValue("Its bytes are not text in the column's character set, " + charset + ".");
    }
}
