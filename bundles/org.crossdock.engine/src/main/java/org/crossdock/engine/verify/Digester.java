package org.crossdock.engine.verify;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType.Kind;

/** Digests one side's rows so that equal rows of both sides come out the same. For one thread. */
final class Digester {
    private final Kind[] kinds;
    private final Form[] forms;
    private final int[] all;
    private final int[] key;
    private final boolean asTheyAre;
    private final MessageDigest sha;
    private final Bytes rewritten = new Bytes();

    /** @param key where the key stands in a row; empty if there is none */
    Digester(Table own, Table other, int[] key) {
        List<Column> columns = own.stored();
        List<Column> others = other.stored();
        all = IntStream.range(0, columns.size()).toArray();
        this.key = key.length == 0 ? all : key;
        kinds = columns.stream().map(column -> column.type().kind()).toArray(Kind[]::new);
        forms = Arrays.stream(all)
                .mapToObj(i -> Form.of(columns.get(i).type(), others.get(i).type()))
                .toArray(Form[]::new);
        asTheyAre = Arrays.stream(forms).allMatch(Form.AS_IT_IS::equals);
        try {
            sha = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Of the next row, which the cursor passes. */
    Digest row(Cursor rows) {
        if (asTheyAre) {
            int start = rows.end();
            return digest(rows.array(), start, rows.skip(forms.length).end() - start);
        }
        rewritten.clear();
        for (int place = 0; place < forms.length; place++) {
            forms[place].write(kinds[place], rows.next(), rewritten);
        }
        return digest(rewritten.array(), 0, rewritten.length());
    }

    /** Of a row's key, or of all of it if the table has none. */
    Digest identity(byte[] row) {
        return key(key == all ? row : Rows.project(row, key));
    }

    /** Of a row of the key's columns. */
    Digest key(byte[] values) {
        rewriteKey(values);
        return digest(rewritten.array(), 0, rewritten.length());
    }

    /** Such a row as it is compared. */
    byte[] comparableKey(byte[] values) {
        return asTheyAre ? values : rewriteKey(values).toArray();
    }

    private Bytes rewriteKey(byte[] values) {
        rewritten.clear();
        Cursor value = new Cursor(values);
        for (int place : key) {
            forms[place].write(kinds[place], value.next(), rewritten);
        }
        return rewritten;
    }

    /** One value as it is compared. */
    byte[] comparable(int place, Cursor value) {
        rewritten.clear();
        forms[place].write(kinds[place], value, rewritten);
        return rewritten.toArray();
    }

    private Digest digest(byte[] bytes, int from, int length) {
        sha.update(bytes, from, length);
        byte[] sum = sha.digest();
        return new Digest(Bytes.longAt(sum, 0), Bytes.longAt(sum, Long.BYTES));
    }
}
