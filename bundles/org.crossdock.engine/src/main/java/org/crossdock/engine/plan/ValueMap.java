package org.crossdock.engine.plan;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType.Kind;
import org.crossdock.task.ValueRule;
import org.jspecify.annotations.Nullable;

/** Turns a table's rows and keys as they are read into those that are written, and keys back. Any thread may use it. */
public final class ValueMap {
    private static final Pattern PLAIN_ID = Pattern.compile("0|[1-9]\\d{0,18}");

    private final Table read;
    private final int readWidth;
    private final boolean identity;

    /** For each value of a mapped row, and of a mapped key. */
    private final List<Slot> row;

    private final List<Slot> key;
    private final int readKeyWidth;

    private record Slot(Column column, ValueRule.@Nullable Fixed rule) {
        Kind kind() {
            return column.type().kind();
        }
    }

    ValueMap(ColumnValues values, Table mapped) {
        read = values.table();
        identity = values.rules().isEmpty();
        readWidth = read.stored().size();
        readKeyWidth = read.key().size();
        Function<Column, Slot> slot = column -> new Slot(
                read.column(column.name()).orElse(column), values.rules().get(column.name()));
        row = identity ? List.of() : mapped.stored().stream().map(slot).toList();
        key = identity ? List.of() : mapped.keyColumns().stream().map(slot).toList();
    }

    public boolean isIdentity() {
        return identity;
    }

    /** What the log left out stays left out. */
    byte[] row(byte[] values) {
        if (identity) {
            return values;
        }
        Bytes mapped = new Bytes(values.length + 32);
        mapRow(new Cursor(values), mapped);
        return mapped.toArray();
    }

    /** Takes rows as they are read, and gives them to the sink mapped. */
    public RowSink into(RowSink sink) {
        if (identity) {
            return sink;
        }
        Bytes mapped = new Bytes();
        return (rows, count) -> {
            mapped.clear();
            for (Cursor next = new Cursor(rows); next.hasNext(); ) {
                mapRow(next, mapped);
            }
            sink.accept(mapped, count);
        };
    }

    private void mapRow(Cursor values, Bytes out) {
        int start = values.end();
        for (Slot slot : row) {
            if (!map(slot, values, out)) {
                throw unmappable(
                        read.name() + ", " + ValueText.identify(read, Rows.rowAt(values.array(), start, readWidth)),
                        slot);
            }
        }
    }

    private static CrossdockException unmappable(String subject, Slot slot) {
        return new Problem(
                        Problem.Code.VALUE,
                        subject + ", column " + slot.column().name(),
                        "A partition id needs a plain whole number from 0 to " + ValueRule.HighBits.LARGEST_ID + ".",
                        "Change the value on the source, and copy the table again.")
                .exception();
    }

    /** A row of one value of a source column. */
    public byte[] value(String column, byte[] value) {
        for (Slot slot : row) {
            if (slot.column().name().equals(column)) {
                Bytes mapped = new Bytes();
                if (!map(slot, new Cursor(value), mapped)) {
                    throw unmappable(read.name().toString(), slot);
                }
                return mapped.toArray();
            }
        }
        return value;
    }

    /** Where the target's counter must stand, for that of the column at a place. */
    public long counter(int place, long next) {
        return !identity && row.get(place).rule() instanceof ValueRule.HighBits high
                ? high.bits() | Math.max(0, Math.min(next, ValueRule.HighBits.LARGEST_ID))
                : next;
    }

    /** Empty for a key that cannot be mapped, and so is not in the target. */
    Optional<byte[]> key(byte[] values) {
        if (identity) {
            return Optional.of(values);
        }
        Bytes mapped = new Bytes(32);
        Cursor next = new Cursor(values);
        return key.stream().allMatch(slot -> map(slot, next, mapped))
                ? Optional.of(mapped.toArray())
                : Optional.empty();
    }

    /** Empty for a mapped key that no row of this table can have. */
    Optional<byte[]> readKey(byte[] mapped) {
        if (identity) {
            return Optional.of(mapped);
        }
        Bytes original = new Bytes(32);
        Cursor next = new Cursor(mapped);
        return key.stream().limit(readKeyWidth).allMatch(slot -> unmap(slot, next.next(), original))
                ? Optional.of(original.toArray())
                        .filter(found -> Arrays.equals(key(found).orElse(null), mapped))
                : Optional.empty();
    }

    /** Moves on to the slot's value, if it has one in the source. */
    private static boolean map(Slot slot, Cursor values, Bytes out) {
        ValueRule.Fixed rule = slot.rule();
        if (rule instanceof ValueRule.Constant fill) {
            put(slot.kind(), fill.text(), out);
        } else if (values.next().length() < 0 || rule == null) {
            values.copyTo(out);
        } else if (rule instanceof ValueRule.Affix affix) {
            int begun = Rows.begin(out);
            Rows.end(
                    out.put(affix.prefix())
                            .put(values.array(), values.start(), values.length())
                            .put(affix.suffix()),
                    begun);
        } else {
            long id = id(slot.kind(), values);
            put(slot.kind(), ((ValueRule.HighBits) rule).bits() | id, out);
            return id >= 0 && id <= ValueRule.HighBits.LARGEST_ID;
        }
        return true;
    }

    /** Gives the only value that could map to this one. The caller tries whether it does. */
    private static boolean unmap(Slot slot, Cursor value, Bytes out) {
        if (slot.rule() == null || value.length() < 0) {
            value.copyTo(out);
            return true;
        }
        if (slot.rule() instanceof ValueRule.Affix affix) {
            String text = value.asText();
            int end = text.length() - affix.suffix().length();
            Rows.putText(
                    out,
                    end < affix.prefix().length()
                            ? ""
                            : text.substring(affix.prefix().length(), end));
            return true;
        }
        long id = id(slot.kind(), value) & ValueRule.HighBits.LARGEST_ID;
        put(slot.kind(), id, out);
        // A server may refuse even to look for a number that its column cannot hold.
        return slot.kind() != Kind.INTEGER
                || id >> (Byte.SIZE * slot.column().type().size() - 1) == 0;
    }

    /** Negative unless it is written as it would be written back. */
    private static long id(Kind kind, Cursor value) {
        if (kind == Kind.INTEGER) {
            return value.asLong();
        }
        String digits = value.asText();
        return PLAIN_ID.matcher(digits).matches() ? Long.parseUnsignedLong(digits) : -1;
    }

    private static void put(Kind kind, long id, Bytes out) {
        if (kind == Kind.INTEGER) {
            Rows.putLong(out, id);
        } else {
            Rows.putText(out, Long.toString(id));
        }
    }

    private static void put(Kind kind, String text, Bytes out) {
        if (kind == Kind.INTEGER) {
            Rows.putLong(out, Long.parseLong(text));
        } else {
            Rows.putText(out, text);
        }
    }
}
