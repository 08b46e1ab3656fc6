package org.crossdock.connector.redis;

import static com.moilioncircle.redis.replicator.Constants.QUICKLIST_NODE_CONTAINER_PLAIN;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_HASH;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_HASH_LISTPACK;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_HASH_LISTPACK_EX;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_HASH_METADATA;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_LIST_QUICKLIST_2;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_MODULE_2;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_SET;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_SET_INTSET;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_SET_LISTPACK;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_STREAM_LISTPACKS_2;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_STREAM_LISTPACKS_3;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_STRING;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_ZSET_2;
import static com.moilioncircle.redis.replicator.Constants.RDB_TYPE_ZSET_LISTPACK;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Walks over the value of the key in hand. It either only finds its end, or also takes it apart. */
final class Value {
    /** Types that are later than the library. */
    static final int STREAM_WITH_PRODUCERS = 26;

    static final int STREAM_WITH_RELEASED = 27;
    static final int ARRAY = 28;

    private static final int ARRAY_INTEGER = 1;
    private static final int ARRAY_FLOAT = 2;

    /** A set's members, a hash's fields each with its value, and so on, in the order in which they are stored. */
    final List<byte[]> items = new ArrayList<>();

    private final Rdb rdb;
    private final boolean opens;

    /** What makes a stream. */
    final Recipe recipe = new Recipe();

    Value(Rdb rdb, boolean opens) {
        this.rdb = rdb;
        this.opens = opens;
    }

    /** Returns the name of its type. */
    String walk() throws IOException {
        return switch (rdb.type) {
            case RDB_TYPE_STRING -> elements(1, "string");
            case RDB_TYPE_LIST_QUICKLIST_2 -> list();
            case RDB_TYPE_SET -> elements(rdb.length(), "set");
            case RDB_TYPE_SET_LISTPACK -> listpack("set");
            case RDB_TYPE_SET_INTSET -> integers();
            case RDB_TYPE_ZSET_2 -> scores();
            case RDB_TYPE_ZSET_LISTPACK -> listpack("zset");
            case RDB_TYPE_HASH -> elements(2 * rdb.length(), "hash");
            case RDB_TYPE_HASH_LISTPACK -> listpack("hash");
            case RDB_TYPE_HASH_METADATA, RDB_TYPE_HASH_LISTPACK_EX -> expiringFields();
            case RDB_TYPE_STREAM_LISTPACKS_2,
                    RDB_TYPE_STREAM_LISTPACKS_3,
                    STREAM_WITH_PRODUCERS,
                    STREAM_WITH_RELEASED -> {
                new StreamValue(rdb, opens, opens ? recipe : new Recipe()).walk();
                yield "stream";
            }
            case RDB_TYPE_MODULE_2 -> {
                rdb.skipModuleData();
                yield "module";
            }
            case ARRAY -> array();
            default ->
                throw Rdb.unreadable("Its key " + KeyRow.shown(rdb.key) + " has the unknown type " + rdb.type)
                        .exception();
        };
    }

    /** Whether each field of a hash also has its expiry among the items, 0 for none. */
    boolean hasFieldExpiries() {
        return hasFieldExpiries(rdb.type);
    }

    static boolean hasFieldExpiries(int type) {
        return type == RDB_TYPE_HASH_METADATA || type == RDB_TYPE_HASH_LISTPACK_EX;
    }

    private String elements(long count, String type) throws IOException {
        for (long i = 0; i < count; i++) {
            if (opens) {
                items.add(rdb.string());
            } else {
                rdb.skipString();
            }
        }
        return type;
    }

    private String listpack(String type) throws IOException {
        if (opens) {
            items.addAll(rdb.listpack());
        } else {
            rdb.skipString();
        }
        return type;
    }

    private String list() throws IOException {
        for (long nodes = rdb.length(); nodes > 0; nodes--) {
            if (rdb.length() == QUICKLIST_NODE_CONTAINER_PLAIN) {
                elements(1, "");
            } else {
                listpack("");
            }
        }
        return "list";
    }

    private String integers() throws IOException {
        if (!opens) {
            return elements(1, "set");
        }
        Input set = new Input(rdb.string());
        int width = set.readInt(Integer.BYTES);
        for (int left = set.readInt(Integer.BYTES); left > 0; left--) {
            items.add(Resp.bytes(width == Long.BYTES ? set.readLong(width) : set.readInt(width)));
        }
        return "set";
    }

    private String scores() throws IOException {
        for (long left = rdb.length(); left > 0; left--) {
            elements(1, "");
            long bits = rdb.in.readLong(Long.BYTES);
            if (opens) {
                items.add(Resp.bytes(Double.longBitsToDouble(bits)));
            }
        }
        return "zset";
    }

    private String expiringFields() throws IOException {
        long earliest = rdb.in.readLong(Long.BYTES);
        if (rdb.type == RDB_TYPE_HASH_LISTPACK_EX) {
            return listpack("hash");
        }
        for (long left = rdb.length(); left > 0; left--) {
            long later = rdb.length();
            elements(2, "");
            if (opens) {
                items.add(Resp.bytes(later == 0 ? 0 : earliest + later - 1));
            }
        }
        return "hash";
    }

    private String array() throws IOException {
        long count = rdb.length();
        rdb.skipLengths((int) rdb.length());
        for (; count > 0; count--) {
            rdb.length();
            long tag = rdb.length();
            if (tag == ARRAY_INTEGER || tag == ARRAY_FLOAT) {
                rdb.in.skip(Long.BYTES);
            } else {
                rdb.skipString();
            }
        }
        return "array";
    }
}
