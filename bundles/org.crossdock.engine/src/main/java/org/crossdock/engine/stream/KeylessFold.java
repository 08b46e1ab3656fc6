package org.crossdock.engine.stream;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.crossdock.spi.target.Write;

/** Counts how many copies of each row a table with no key gains or loses. */
final class KeylessFold implements Fold {
    private final Map<Key, Integer> gained = new LinkedHashMap<>();

    @Override
    public void insert(byte[] row) {
        gained.merge(new Key(row), 1, Integer::sum);
    }

    @Override
    public void delete(byte[] before) {
        gained.merge(new Key(before), -1, Integer::sum);
    }

    @Override
    public boolean update(byte[] before, byte[] after) {
        delete(before);
        insert(after);
        return true;
    }

    @Override
    public void drain(Consumer<Write> writes) {
        List<byte[]> deleted = new ArrayList<>();
        List<byte[]> inserted = new ArrayList<>();
        gained.forEach((row, count) ->
                (count < 0 ? deleted : inserted).addAll(Collections.nCopies(Math.abs(count), row.bytes())));
        gained.clear();
        if (!deleted.isEmpty()) {
            writes.accept(new Write.DeleteCopies(deleted));
        }
        if (!inserted.isEmpty()) {
            writes.accept(new Write.Insert(inserted));
        }
    }
}
