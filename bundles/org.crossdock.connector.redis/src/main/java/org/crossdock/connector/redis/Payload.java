package org.crossdock.connector.redis;

import com.moilioncircle.redis.replicator.Constants;
import com.moilioncircle.redis.replicator.util.CRC64;
import java.io.IOException;
import java.util.List;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Bytes;

/** A value as DUMP gives it and RESTORE takes it: its type, its bytes as in a snapshot, a version and a checksum. */
final class Payload {
    /** The longest word that a server takes, unless it is told otherwise. */
    private static final int MOST_BYTES = 512 << 20;

    private static final int TRAILER_BYTES = Short.BYTES + Long.BYTES;

    private Payload() {}

    /** Reads the value of the key in hand. */
    static void take(Rdb rdb, Value skipping, Bytes into) throws IOException {
        into.clear();
        rdb.in.record(into.put(rdb.type));
        skipping.walk();
        rdb.in.stopRecording();
        seal(rdb.key, into);
    }

    static byte[] resealed(byte[] key, byte[] dumped) {
        Bytes payload = new Bytes(dumped.length).put(dumped, 0, dumped.length - TRAILER_BYTES);
        seal(key, payload);
        return payload.toArray();
    }

    /** With the first version that had its type, so that a target takes whatever it can hold. */
    private static void seal(byte[] key, Bytes value) {
        if (value.length() > MOST_BYTES - TRAILER_BYTES) {
            throw new Problem(
                            Problem.Code.VALUE,
                            "Key " + KeyRow.shown(key),
                            "Its value takes more than 512 MB.",
                            "Leave it out with keys.exclude, and move it by other means.")
                    .exception();
        }
        value.put(version(value.array()[0])).put(0);
        value.putLong(Long.reverseBytes(CRC64.crc64(value.array(), 0, value.length())));
    }

    private static int version(int type) {
        if (type >= Value.STREAM_WITH_PRODUCERS) {
            return type == Value.STREAM_WITH_PRODUCERS ? 13 : 14;
        }
        return type > Constants.RDB_TYPE_STREAM_LISTPACKS_3
                ? 12
                : type > Constants.RDB_TYPE_STREAM_LISTPACKS_2 ? 11 : 10;
    }

    /** A reader whose key in hand has this value. */
    static Rdb open(byte[] key, long expiry, byte[] payload) throws IOException {
        Rdb rdb = new Rdb(new Input(payload));
        rdb.key = key;
        rdb.expiry = expiry;
        rdb.type = rdb.in.read();
        return rdb;
    }

    static List<byte[]> restoring(byte[] key, long expiry, byte[] payload) {
        return List.of(Words.RESTORE, key, Resp.bytes(expiry), payload, Words.REPLACE, Words.ABSTTL);
    }
}
