package org.crossdock.connector.redis;

import java.util.List;
import org.crossdock.spi.data.Command;

/**
 * What a command of the source asks of one database.
 *
 * @param reads the keys from which it takes what it writes to others
 * @param written the keys that it may change
 */
record Step(Kind kind, List<byte[]> words, List<byte[]> reads, List<byte[]> written) implements Command {
    /** With all that the engine and the writer keep of it until it is committed. */
    private static final int OVERHEAD = 400;

    private static final int WORD_OVERHEAD = 24;

    enum Kind {
        PLAIN(Effect.WRITES),
        DELETE(Effect.DELETES),

        /** Has no words: the keys were written from some that the target does not get. */
        DOUBT(Effect.NONE),
        /** Puts a key that was in doubt as it is on the source. */
        SETTLE(Effect.WRITES),
        FLUSH(Effect.REPLACES_ALL),
        /** Names the other database of the next step, and the keys that it writes there. */
        ASIDE(Effect.NONE),
        /** Its last word is that database, which is left for the target to add. */
        ACROSS(Effect.WRITES),
        /** Comes twice, once for each database. */
        SWAP(Effect.REPLACES_ALL);

        private final Effect effect;

        Kind(Effect effect) {
            this.effect = effect;
        }
    }

    static Step of(Kind kind, List<byte[]> written) {
        return new Step(kind, List.of(), List.of(), written);
    }

    @Override
    public Effect effect() {
        return kind.effect;
    }

    @Override
    public List<byte[]> rows() {
        return written.stream().map(KeyRow::withoutValues).toList();
    }

    @Override
    public int bytes() {
        int bytes = OVERHEAD;
        for (byte[] word : words) {
            bytes += word.length + WORD_OVERHEAD;
        }
        return bytes;
    }
}
