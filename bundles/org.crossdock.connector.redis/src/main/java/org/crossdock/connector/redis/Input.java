package org.crossdock.connector.redis;

import static java.util.Objects.requireNonNull;

import com.moilioncircle.redis.replicator.io.RedisInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.crossdock.spi.data.Bytes;
import org.jspecify.annotations.Nullable;

/** The library's stream, without its listeners. It knows its place, and can record what passes. */
final class Input extends RedisInputStream {
    private static final int BUFFER_BYTES = 64 << 10;

    private @Nullable Bytes tape;
    private int taped;

    interface Sink {
        void accept(byte[] bytes, int from, int length);
    }

    Input(InputStream source) {
        super(source, BUFFER_BYTES);
    }

    Input(byte[] bytes) {
        super(new ByteArrayInputStream(bytes), Math.min(BUFFER_BYTES, bytes.length + 1));
    }

    long position() {
        return total - (tail - head);
    }

    boolean isBuffered() {
        return head < tail;
    }

    @Override
    public int read() throws IOException {
        if (head >= tail) {
            fill();
        }
        return buf[head++] & 0xff;
    }

    @Override
    public long skip(long length) throws IOException {
        return skip(length, false);
    }

    byte[] bytes(int length) throws IOException {
        byte[] bytes = new byte[length];
        for (int have = 0; have < length; ) {
            if (head >= tail) {
                fill();
            }
            int some = Math.min(length - have, tail - head);
            System.arraycopy(buf, head, bytes, have, some);
            head += some;
            have += some;
        }
        return bytes;
    }

    /** Waits for at least one byte, and passes on those at hand. Returns how many. */
    int pass(long most, Sink sink) throws IOException {
        if (head >= tail) {
            fill();
        }
        int some = (int) Math.min(most, tail - head);
        sink.accept(buf, head, some);
        head += some;
        return some;
    }

    String line() throws IOException {
        Bytes line = new Bytes(16);
        for (int next = read(); next != '\r'; next = read()) {
            line.put(next);
        }
        read();
        return line.toString();
    }

    /** A line of digits. */
    long number() throws IOException {
        int next = read();
        int sign = next == '-' ? -1 : 1;
        long number = 0;
        for (next = sign < 0 ? read() : next; next != '\r'; next = read()) {
            number = number * 10 + next - '0';
        }
        read();
        return sign * number;
    }

    void record(Bytes into) {
        tape = into;
        taped = head;
    }

    void stopRecording() {
        requireNonNull(tape).put(buf, taped, head - taped);
        tape = null;
    }

    @Override
    protected void fill() throws IOException {
        if (tape != null) {
            tape.put(buf, taped, tail - taped);
            taped = 0;
        }
        super.fill();
    }
}
