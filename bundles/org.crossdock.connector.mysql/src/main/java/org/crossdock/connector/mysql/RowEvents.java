package org.crossdock.connector.mysql;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.crossdock.connector.jdbc.LogEvents;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeSink;

/** Decodes the log's table maps and row events for the tables of a task. */
final class RowEvents {
    private static final int INSERT_V1 = 23;
    private static final int INSERT_V2 = 30;
    private static final int PARTIAL_JSON = 39;
    private static final int MARIADB_COMPRESSED = 166;
    private static final int NO_FOREIGN_KEY_CHECKS = 2;

    /** From MySQL 9.6 on, the rows that a cascade changes can be in the log. */
    private static final int CASCADES_LOGGED = 16;

    /** The server gives a table a new id each time it opens it anew, so old ones are forgotten. */
    private static final int MOST_IDS = 100_000;

    private static final int STATEMENT_END = 1;

    private final List<Table> tables;
    private final Charsets charsets;
    private final Map<TableName, Integer> numbers = new HashMap<>();
    private final Map<Long, Mapped> mapped = new HashMap<>();
    private final Bytes row = new Bytes();

    /** A table map, and how to read its rows if they are ours. */
    private record Mapped(byte[] event, Optional<Layout> layout) {}

    private record Layout(int number, Table table, ColumnCodec[] codecs, int[] types, int[] metadata) {}

    RowEvents(List<Table> tables, Charsets charsets) {
        this.charsets = charsets;
        this.tables = tables;
        tables.forEach(table -> numbers.put(table.name(), numbers.size()));
    }

    static boolean holdsRows(int type) {
        return type >= INSERT_V1 && type < INSERT_V1 + 3
                || type >= INSERT_V2 && type < INSERT_V2 + 3
                || type == PARTIAL_JSON
                || type >= MARIADB_COMPRESSED && type < MARIADB_COMPRESSED + 6;
    }

    void map(Packet event) {
        long id = event.unsigned(6);
        event.skip(2);
        int end = event.at() + event.remaining();
        Mapped known = mapped.get(id);
        if (known == null || !Arrays.equals(known.event(), 0, known.event().length, event.array(), event.at(), end)) {
            byte[] copy = Arrays.copyOfRange(event.array(), event.at(), end);
            TableName name = new TableName(name(event), name(event));
            mapped.put(
                    id, new Mapped(copy, Optional.ofNullable(numbers.get(name)).map(number -> layout(number, event))));
        }
    }

    private static String name(Packet event) {
        String name = event.text(event.length());
        event.skip(1);
        return name;
    }

    private Layout layout(int number, Packet event) {
        Table table = tables.get(number);
        int[] types = new int[event.length()];
        if (types.length != table.columns().size()) {
            throw LogEvents.unsupported(
                    table.name().toString(),
                    "The log has " + types.length + " columns for it, and the table "
                            + table.columns().size() + ".");
        }
        Arrays.setAll(types, i -> event.u8());
        event.length();
        int[] metadata = Arrays.stream(types)
                .map(type -> (int) event.unsigned(BinlogValues.metadataBytes(type)))
                .toArray();
        return new Layout(
                number,
                table,
                table.columns().stream()
                        .map(column -> ColumnCodec.of(column, charsets))
                        .toArray(ColumnCodec[]::new),
                types,
                metadata);
    }

    /** Returns whether the event was for one of our tables. */
    boolean decode(int type, Packet event, ChangeSink sink) {
        Optional<Layout> ours = requireNonNull(mapped.get(event.unsigned(6))).layout();
        int flags = event.u16();
        if ((flags & STATEMENT_END) != 0 && mapped.size() > MOST_IDS) {
            mapped.clear();
        }
        if (ours.isEmpty()) {
            return false;
        }
        Layout layout = ours.get();
        if (type >= PARTIAL_JSON) {
            throw LogEvents.unsupported(
                    layout.table().name().toString(),
                    type == PARTIAL_JSON
                            ? "A session logged only a part of a JSON value (binlog_row_value_options)."
                            : "The server logged compressed rows (log_bin_compress).");
        }
        if (type >= INSERT_V2) {
            event.skip(event.u16() - 2);
        }
        int action = type - (type >= INSERT_V2 ? INSERT_V2 : INSERT_V1);
        int bitmapBytes = (event.length() + 7) / 8;
        int present = event.skip(bitmapBytes);
        int presentAfter = action == 1 ? event.skip(bitmapBytes) : present;
        boolean cascades = (flags & (NO_FOREIGN_KEY_CHECKS | CASCADES_LOGGED)) == 0;
        do {
            byte[] first = image(layout, event, present);
            sink.change(
                    layout.number(),
                    action == 0
                            ? new Change.Insert(first)
                            : action == 1
                                    ? new Change.Update(first, image(layout, event, presentAfter), cascades)
                                    : new Change.Delete(first, cascades));
        } while (event.remaining() > 0);
        return true;
    }

    private byte[] image(Layout layout, Packet event, int present) {
        int count = 0;
        for (int i = 0; i < layout.types().length; i++) {
            count += event.bit(present, i) ? 1 : 0;
        }
        int nulls = event.skip((count + 7) / 8);
        int seen = 0;
        row.clear();
        for (int i = 0; i < layout.types().length; i++) {
            ColumnCodec codec = layout.codecs()[i];
            int start = row.length();
            try {
                if (!event.bit(present, i)) {
                    row.putInt(Rows.ABSENT);
                } else if (event.bit(nulls, seen++)) {
                    row.putInt(Rows.NULL);
                } else {
                    BinlogValues.put(layout.types()[i], layout.metadata()[i], codec, event, row);
                }
            } catch (UnfitValue unfit) {
                throw unfit.at(layout.table(), Arrays.copyOf(row.array(), start), codec.column());
            }
            if (codec.column().filler() instanceof Filler.Computed) {
                row.truncate(start);
            }
        }
        return row.toArray();
    }
}
