package org.crossdock.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Map;
import java.util.stream.IntStream;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.schema.Column;

/** Puts a column's bytes into a row, text as UTF-8. */
@FunctionalInterface
interface TextDecoder {
    /** MySQL's character sets under Java's names, where both give every character the same meaning. */
    Map<String, String> CHARSETS = Map.ofEntries(
            Map.entry("ascii", "US-ASCII"),
            Map.entry("latin2", "ISO-8859-2"),
            Map.entry("latin5", "ISO-8859-9"),
            Map.entry("latin7", "ISO-8859-13"),
            Map.entry("cp1250", "windows-1250"),
            Map.entry("cp1251", "windows-1251"),
            Map.entry("cp1256", "windows-1256"),
            Map.entry("cp1257", "windows-1257"),
            Map.entry("cp850", "IBM850"),
            Map.entry("cp852", "IBM852"),
            Map.entry("koi8r", "KOI8-R"),
            Map.entry("gbk", "GBK"),
            Map.entry("gb2312", "GB2312"),
            Map.entry("gb18030", "GB18030"),
            Map.entry("big5", "Big5"),
            Map.entry("cp932", "windows-31j"),
            Map.entry("sjis", "Shift_JIS"),
            Map.entry("ujis", "EUC-JP"),
            Map.entry("euckr", "x-windows-949"),
            Map.entry("ucs2", "UTF-16BE"),
            Map.entry("utf16", "UTF-16BE"),
            Map.entry("utf16le", "UTF-16LE"),
            Map.entry("utf32", "UTF-32BE"));

    void put(Bytes row, byte[] bytes, int from, int length);

    static boolean knows(Column column) {
        return !column.type().isText()
                || MyTypes.charset(column)
                        .filter(charset -> !charset.equals("latin1") && !CHARSETS.containsKey(charset))
                        .isEmpty();
    }

    static TextDecoder of(Column column) {
        String charset =
                MyTypes.charset(column).filter(name -> column.type().isText()).orElse("");
        if (charset.isEmpty()) {
            return Rows::putBytes;
        }
        return charset.equals("latin1") ? latin1() : strict(charset);
    }

    /** MySQL's latin1 is windows-1252, with its five gaps standing for the control characters of the same number. */
    private static TextDecoder latin1() {
        byte[][] upperHalf = IntStream.range(0x80, 0x100)
                .mapToObj(code -> new String(new byte[] {(byte) code}, Charset.forName("windows-1252"))
                        .replace('\uFFFD', (char) code)
                        .getBytes(UTF_8))
                .toArray(byte[][]::new);
        return (row, bytes, from, length) -> {
            int begun = Rows.begin(row);
            for (int at = from; at < from + length; at++) {
                if (bytes[at] >= 0) {
                    row.put(bytes[at]);
                } else {
                    row.put(upperHalf[bytes[at] & 0x7f]);
                }
            }
            Rows.end(row, begun);
        };
    }

    private static TextDecoder strict(String charset) {
        CharsetDecoder decoder =
                Charset.forName(requireNonNull(CHARSETS.get(charset))).newDecoder();
        return (row, bytes, from, length) -> {
            try {
                Rows.putText(
                        row,
                        decoder.decode(ByteBuffer.wrap(bytes, from, length)).toString());
            } catch (CharacterCodingException e) {
                throw new UnfitValue("Its bytes are not text in the column's character set, " + charset + ".");
            }
        };
    }
}
