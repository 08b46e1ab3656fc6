package org.crossdock.connector.redis;

import com.moilioncircle.redis.replicator.Constants;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.crossdock.spi.data.Bytes;

/**
 * Walks over a stream, and tells how to make it. That leaves out what a server does not keep equal on its replicas: the times and
 * counts of deliveries and reads, consumers with nothing pending, and what it remembers of producers.
 *
 * @param opens whether the entries are wanted
 */
record StreamValue(Rdb rdb, boolean opens, Recipe recipe) {
    private static final int ID_BYTES = 2 * Long.BYTES;

    void walk() throws IOException {
        for (long nodes = rdb.length(); nodes > 0; nodes--) {
            byte[] base = rdb.string();
            if (opens) {
                entries(base, rdb.listpack().iterator());
            } else {
                rdb.skipString();
            }
        }
        if (rdb.length() == 0) {
            recipe.line("XGROUP CREATE * g 0 MKSTREAM").line("XGROUP DESTROY * g");
        }
        String last = id();
        id();
        String deleted = id();
        recipe.line("XSETID * " + last + " ENTRIESADDED " + rdb.length() + " MAXDELETEDID " + deleted);
        for (long groups = rdb.length(); groups > 0; groups--) {
            group(rdb.string());
        }
        if (rdb.type >= Value.STREAM_WITH_PRODUCERS) {
            producers();
        }
    }

    private void entries(byte[] base, Iterator<byte[]> items) {
        long count = number(items) + number(items);
        List<byte[]> usual = new ArrayList<>();
        for (long fields = number(items); fields > 0; fields--) {
            usual.add(items.next());
        }
        for (items.next(); count > 0; count--) {
            long flags = number(items);
            String id = id(Bytes.longAt(base, 0) + number(items), Bytes.longAt(base, Long.BYTES) + number(items));
            boolean same = (flags & Constants.STREAM_ITEM_FLAG_SAMEFIELDS) != 0;
            List<byte[]> words = new ArrayList<>();
            for (long field = 0, fields = same ? usual.size() : number(items); field < fields; field++) {
                words.add(same ? usual.get((int) field) : items.next());
                words.add(items.next());
            }
            items.next();
            if ((flags & Constants.STREAM_ITEM_FLAG_DELETED) == 0) {
                recipe.line("XADD * " + id).words(words);
            }
        }
    }

    private void group(byte[] name) throws IOException {
        recipe.line("XGROUP CREATE *").word(name).plain(id());
        rdb.length();
        for (long pending = rdb.length(); pending > 0; pending--) {
            rdb.in.skip(ID_BYTES + Long.BYTES);
            rdb.length();
        }
        for (long consumers = rdb.length(); consumers > 0; consumers--) {
            byte[] consumer = rdb.string();
            rdb.in.skip(rdb.type == Constants.RDB_TYPE_STREAM_LISTPACKS_2 ? Long.BYTES : 2 * Long.BYTES);
            for (long pending = rdb.length(); pending > 0; pending--) {
                recipe.line("XCLAIM *").word(name).word(consumer).plain("0 " + rawId() + " FORCE JUSTID");
            }
        }
        for (long released = rdb.type >= Value.STREAM_WITH_RELEASED ? rdb.length() : 0; released > 0; released--) {
            recipe.line("XNACK *").word(name).plain("FAIL IDS 1 " + rawId() + " FORCE");
        }
    }

    private void producers() throws IOException {
        rdb.skipLengths(2);
        for (long producers = rdb.length(); producers > 0; producers--) {
            rdb.skipString();
            for (long seen = rdb.length(); seen > 0; seen--) {
                rdb.skipString();
                id();
            }
        }
        rdb.skipLengths(2);
    }

    private static long number(Iterator<byte[]> items) {
        return Long.parseLong(Resp.text(items.next()));
    }

    private String id() throws IOException {
        return id(rdb.length(), rdb.length());
    }

    private String rawId() throws IOException {
        return id(rdb.in.readLong(Long.BYTES, false), rdb.in.readLong(Long.BYTES, false));
    }

    private static String id(long time, long sequence) {
        return Long.toUnsignedString(time) + "-" + Long.toUnsignedString(sequence);
    }
}
