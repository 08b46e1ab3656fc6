package org.crossdock.connector.redis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.crossdock.spi.data.Bytes;

/**
 * The commands that make a value, as text that a person can read too. A star stands for the key, and a word of any bytes follows
 * its length: "HSET * 4:name 3:Ada".
 */
final class Recipe {
    final Bytes text = new Bytes(0);

    Recipe line(String plainWords) {
        (text.length() == 0 ? text : text.put(';')).put(plainWords);
        return this;
    }

    Recipe plain(String words) {
        text.put(' ').put(words);
        return this;
    }

    Recipe word(byte[] word) {
        plain(word.length + ":").text.put(word);
        return this;
    }

    Recipe words(List<byte[]> words) {
        words.forEach(this::word);
        return this;
    }

    static List<List<byte[]>> commands(byte[] key, byte[] text) {
        List<List<byte[]>> commands = new ArrayList<>();
        for (int at = 0; at < text.length; at++) {
            if (at == 0 || text[at - 1] == ';') {
                commands.add(new ArrayList<>());
            }
            int start = at;
            while (at < text.length && text[at] != ' ' && text[at] != ';' && text[at] != ':') {
                at++;
            }
            byte[] word = Arrays.copyOfRange(text, start, at);
            if (at < text.length && text[at] == ':') {
                start = at + 1;
                at = start + Integer.parseInt(Resp.text(word));
                word = Arrays.copyOfRange(text, start, at);
            } else if (word[0] == '*') {
                word = key;
            }
            commands.get(commands.size() - 1).add(word);
        }
        return commands;
    }
}
