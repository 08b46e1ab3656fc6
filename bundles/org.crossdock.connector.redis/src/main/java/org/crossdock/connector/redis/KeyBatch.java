package org.crossdock.connector.redis;

import com.moilioncircle.redis.replicator.Constants;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.RowSink;

/** Gathers keys for a sink: as rows, or in the native format, which is the commands that load them. */
final class KeyBatch {
    /** A batch is one transaction, in which the target serves no one else. */
    private static final int MOST_BYTES = 1 << 20;

    private static final int KEYS_PER_MSET = 200;

    private final RowSink sink;
    private final int limit;
    private final Bytes batch = new Bytes();
    private final Bytes payload = new Bytes();

    /** Strings with no expiry, which one command sets several times faster than RESTORE. */
    private final Bytes strings = new Bytes();

    private final List<Integer> expiringBits = new ArrayList<>();

    private int stringCount;
    private int count;

    KeyBatch(Tuning tuning, RowSink sink) {
        this.sink = sink;
        limit = Math.min(MOST_BYTES, tuning.batchBytes());
    }

    void addRow(Rdb rdb) throws IOException {
        KeyRow.read(rdb).putInto(batch);
        added();
    }

    void addCommand(Rdb rdb, Value skipping) throws IOException {
        if (rdb.type == Constants.RDB_TYPE_STRING && rdb.expiry == 0) {
            Resp.word(strings, rdb.key);
            Resp.word(strings, rdb.string());
            if (++stringCount == KEYS_PER_MSET) {
                endStrings();
            }
        } else {
            ExpiringNames.Reach.of(rdb.expiry, rdb.type).eachBit(rdb.key, expiringBits::add);
            Payload.take(rdb, skipping, payload);
            Resp.put(batch, Payload.restoring(rdb.key, rdb.expiry, payload.toArray()));
        }
        added();
    }

    private void added() {
        count++;
        if (batch.length() + strings.length() >= limit) {
            flush();
        }
    }

    private void endStrings() {
        if (stringCount > 0) {
            Resp.word(Resp.begin(batch, 1 + 2 * stringCount), Words.MSET);
            batch.put(strings.array(), 0, strings.length());
            strings.clear();
            stringCount = 0;
        }
    }

    void flush() {
        endStrings();
        if (!expiringBits.isEmpty()) {
            Resp.put(batch, List.of("SELECT", 0));
            Resp.put(batch, ExpiringNames.saving(expiringBits));
            expiringBits.clear();
        }
        if (count > 0) {
            sink.accept(batch, count);
        }
        batch.clear();
        count = 0;
    }
}
