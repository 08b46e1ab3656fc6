package org.crossdock.connector.redis;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.TreeMap;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.jspecify.annotations.Nullable;

/** Bytes in temporary files, which one thread appends to and others read from any place. The files go with the process. */
final class Reel implements AutoCloseable {
    private static final long SEGMENT_BYTES = 64 << 20;
    private static final long GLANCE_MILLIS = 100;

    private final TreeMap<Long, FileChannel> segments = new TreeMap<>();
    private long end;
    private boolean closed;
    private @Nullable CrossdockException failure;

    /** @param start the place of its first byte */
    Reel(long start) {
        end = start;
    }

    /** Once it is closed, what comes is dropped. */
    synchronized void append(byte[] bytes, int from, int length) {
        try {
            if (!closed && (segments.isEmpty() || end - segments.lastKey() >= SEGMENT_BYTES)) {
                segments.put(
                        end,
                        FileChannel.open(
                                Files.createTempFile("crossdock-", ".redis"),
                                StandardOpenOption.READ,
                                StandardOpenOption.WRITE,
                                StandardOpenOption.DELETE_ON_CLOSE));
            }
            for (ByteBuffer rest = ByteBuffer.wrap(bytes, from, length); !closed && rest.hasRemaining(); ) {
                end += segments.lastEntry().getValue().write(rest);
            }
            notifyAll();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Readers meet the failure after the last byte. */
    synchronized void fail(CrossdockException cause) {
        failure = cause;
        notifyAll();
    }

    synchronized boolean holds(long place) {
        return !closed && place <= end && place >= (segments.isEmpty() ? end : segments.firstKey());
    }

    /** Lets go of what lies before a place. */
    synchronized void release(long place) {
        while (segments.size() > 1 && segments.higherKey(segments.firstKey()) <= place) {
            dropFirst();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        while (!segments.isEmpty()) {
            dropFirst();
        }
        notifyAll();
    }

    private void dropFirst() {
        try {
            segments.pollFirstEntry().getValue().close();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    private static CrossdockException unusable(IOException cause) {
        return new Problem(
                        Problem.Code.SERVER_SETTING,
                        System.getProperty("java.io.tmpdir"),
                        "What Redis sends could not be kept here: " + cause + ".",
                        "Make room, or name another folder with -Djava.io.tmpdir in CROSSDOCK_OPTS.")
                .exception(cause);
    }

    /** Reads on from a place, and waits for what has yet to come. Any thread may close it. */
    final class Head extends InputStream {
        private long place;
        private volatile boolean stopped;

        Head(long place) {
            this.place = place;
        }

        /** Waits a moment, if need be. */
        boolean hasMore() throws IOException {
            synchronized (Reel.this) {
                if (place >= end && !closed && !stopped) {
                    if (failure != null) {
                        throw failure;
                    }
                    pause();
                }
                if (closed || stopped) {
                    throw new IOException("It was closed");
                }
                return place < end;
            }
        }

        private void pause() {
            try {
                Reel.this.wait(GLANCE_MILLIS);
            } catch (InterruptedException e) {
                stopped = true;
            }
        }

        @Override
        public int read(byte[] into, int from, int most) throws IOException {
            synchronized (Reel.this) {
                while (!hasMore()) {
                    // Each look waits.
                }
                Map.Entry<Long, FileChannel> segment = segments.floorEntry(place);
                int count = segment.getValue().read(ByteBuffer.wrap(into, from, most), place - segment.getKey());
                place += count;
                return count;
            }
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            read(one, 0, 1);
            return one[0] & 0xff;
        }

        @Override
        public void close() {
            stopped = true;
            synchronized (Reel.this) {
                Reel.this.notifyAll();
            }
        }
    }
}
