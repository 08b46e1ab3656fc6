package org.crossdock.connector.redis;

import com.moilioncircle.redis.replicator.Constants;
import com.moilioncircle.redis.replicator.rdb.BaseRdbParser;
import com.moilioncircle.redis.replicator.rdb.skip.SkipRdbParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.crossdock.spi.Problem;

/** Reads the parts of a snapshot, and steps from key to key of one of its databases. */
final class Rdb {
    /** In place of the database that follows the last. */
    static final int END = Integer.MAX_VALUE;

    private static final String MAGIC = "REDIS";
    private static final int VERSION_DIGITS = 4;

    final Input in;
    private final BaseRdbParser parser;
    private final SkipRdbParser skipper;

    /** Of the key in hand, whose value comes next. Its expiry is 0 for none. */
    byte[] key = {};

    int type;
    long expiry;

    /** The database that begins where the keys have ended. */
    int following;

    Rdb(Input in) {
        this.in = in;
        parser = new BaseRdbParser(in);
        skipper = new SkipRdbParser(in);
    }

    static Problem unreadable(String cause) {
        return new Problem(
                Problem.Code.LOG_EVENT,
                "The snapshot",
                cause + ".",
                "Crossdock reads what Redis 7.0 to 8.8 write. Remove what is newer from the source, or use a later Crossdock.");
    }

    void header() throws IOException {
        if (!Resp.text(in.bytes(MAGIC.length() + VERSION_DIGITS)).startsWith(MAGIC)) {
            throw unreadable("It is not in the format of Redis").exception();
        }
    }

    /** Returns false at the end of the database. */
    boolean nextKey() throws IOException {
        expiry = 0;
        while (true) {
            type = in.read();
            switch (type) {
                case Constants.RDB_OPCODE_SELECTDB, Constants.RDB_OPCODE_EOF -> {
                    following = type == Constants.RDB_OPCODE_EOF ? END : (int) length();
                    return false;
                }
                case Constants.RDB_OPCODE_EXPIRETIME_MS -> expiry = in.readLong(Long.BYTES);
                case Constants.RDB_OPCODE_IDLE -> length();
                case Constants.RDB_OPCODE_FREQ -> in.read();
                case Constants.RDB_OPCODE_RESIZEDB -> skipLengths(2);
                case Constants.RDB_OPCODE_FUNCTION2 -> skipString();
                case Constants.RDB_OPCODE_MODULE_AUX -> skipModuleData();
                case Constants.RDB_OPCODE_AUX -> {
                    skipString();
                    skipString();
                }
                default -> {
                    if (type > Byte.MAX_VALUE) {
                        throw unreadable("It has a record of the unknown kind " + type)
                                .exception();
                    }
                    key = string();
                    return true;
                }
            }
        }
    }

    long length() throws IOException {
        return parser.rdbLoadLen().len;
    }

    void skipLengths(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            length();
        }
    }

    byte[] string() throws IOException {
        BaseRdbParser.Len length = parser.rdbLoadLen();
        if (!length.encoded) {
            return in.bytes((int) length.len);
        }
        return (length.len == Constants.RDB_ENC_LZF
                        ? parser.rdbLoadLzfStringObject(Constants.RDB_LOAD_ENC)
                        : parser.rdbLoadIntegerObject((int) length.len, Constants.RDB_LOAD_ENC))
                .first();
    }

    void skipString() throws IOException {
        skipper.rdbGenericLoadStringObject();
    }

    void skipModuleData() throws IOException {
        length();
        skipper.rdbLoadCheckModuleValue();
    }

    /** The entries of the next string, which is a listpack. */
    List<byte[]> listpack() throws IOException {
        byte[] packed = string();
        Input entries = new Input(packed);
        entries.skip(Integer.BYTES + Short.BYTES);
        List<byte[]> items = new ArrayList<>();
        while (entries.position() < packed.length - 1) {
            items.add(BaseRdbParser.StringHelper.listPackEntry(entries));
        }
        return items;
    }
}
