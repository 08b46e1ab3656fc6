package org.crossdock.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connection to a throwaway Redis, with none of the product's code. Each character of a text stands for one byte. */
public final class RedisClient implements AutoCloseable {
    private final Socket socket;
    private final DataInputStream in;
    private final OutputStream out;

    /** The server's refusal of a command. */
    public record Refusal(String text) {}

    RedisClient(int port) {
        try {
            socket = new Socket(ThrowawayServer.HOST, port);
            socket.setTcpNoDelay(true);
            in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            out = new BufferedOutputStream(socket.getOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a text, a number, a list of such, or null. */
    public @Nullable Object call(Object... words) {
        Object answer = pipeline(List.of(List.of(words))).get(0);
        if (answer instanceof Refusal refusal) {
            throw new IllegalStateException(words[0] + ": " + refusal.text());
        }
        return answer;
    }

    public List<?> list(Object... words) {
        return (List<?>) requireNonNull(call(words));
    }

    /** The answers, among which there may be refusals. */
    public List<@Nullable Object> pipeline(List<? extends List<?>> commands) {
        try {
            for (List<?> words : commands) {
                StringBuilder text = new StringBuilder("*" + words.size() + "\r\n");
                words.forEach(word -> text.append("$" + word.toString().length() + "\r\n" + word + "\r\n"));
                out.write(text.toString().getBytes(ISO_8859_1));
            }
            out.flush();
            return answers(commands.size());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<@Nullable Object> answers(int count) throws IOException {
        List<@Nullable Object> answers = new ArrayList<>();
        while (answers.size() < count) {
            int mark = in.readByte();
            String line = line();
            answers.add(
                    switch (mark) {
                        case '+' -> line;
                        case '-' -> new Refusal(line);
                        case ':' -> Long.valueOf(line);
                        case '*' -> line.equals("-1") ? null : answers(Integer.parseInt(line));
                        default ->
                            line.equals("-1")
                                    ? null
                                    : new String(in.readNBytes(Integer.parseInt(line)), ISO_8859_1) + line();
                    });
        }
        return answers;
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.readUnsignedByte(); next != '\n'; next = in.readUnsignedByte()) {
            line.append((char) next);
        }
        return line.substring(0, line.length() - 1);
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
