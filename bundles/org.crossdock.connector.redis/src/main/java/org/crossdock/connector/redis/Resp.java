package org.crossdock.connector.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.crossdock.spi.data.Bytes;

/** Commands as the protocol frames them. */
final class Resp {
    private Resp() {}

    /** A word is bytes, or else anything that prints as it. */
    static void put(Bytes out, List<?> words) {
        begin(out, words.size());
        for (Object word : words) {
            word(out, word instanceof byte[] bytes ? bytes : bytes(word));
        }
    }

    static Bytes begin(Bytes out, int words) {
        return count(out.put('*'), words);
    }

    static void word(Bytes out, byte[] word) {
        word(out, word, word.length);
    }

    static void word(Bytes out, byte[] word, int length) {
        count(out.put('$'), length).put(word, 0, length).put('\r').put('\n');
    }

    private static Bytes count(Bytes out, int number) {
        int digits = 1;
        for (int rest = number; rest >= 10; rest /= 10) {
            digits++;
        }
        return out.putDigits(number, digits).put('\r').put('\n');
    }

    static List<byte[]> command(Input in) throws IOException {
        if (in.read() != '*') {
            throw new IOException("What came is not a command");
        }
        byte[][] words = new byte[(int) in.number()][];
        for (int i = 0; i < words.length; i++) {
            in.read();
            words[i] = in.bytes((int) in.number());
            in.skip(2);
        }
        return Arrays.asList(words);
    }

    static byte[] bytes(Object word) {
        return word.toString().getBytes(UTF_8);
    }

    static String text(byte[] word) {
        return new String(word, UTF_8);
    }

    /** The name of a command or of an option, which may come in either case. */
    static String name(byte[] word) {
        return new String(word, ISO_8859_1).toUpperCase(Locale.ROOT);
    }
}
