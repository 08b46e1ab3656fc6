package org.crossdock.engine.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.crossdock.engine.Verification.RowDifference;
import org.crossdock.engine.Verification.Value;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;

/** Puts a table's mismatches into words. */
final class Samples {
    private static final int SHOWN = 120;
    private static final int LEAD = 20;

    private final Pair pair;
    private final Digester source;
    private final Digester target;

    Samples(Pair pair) {
        this.pair = pair;
        source = pair.digester(Side.SOURCE);
        target = pair.digester(Side.TARGET);
    }

    RowDifference describe(Mismatch mismatch) {
        List<Column> from = pair.table(Side.SOURCE).stored();
        List<Column> to = pair.table(Side.TARGET).stored();
        Optional<Cursor> left = Optional.ofNullable(mismatch.source()).map(Cursor::new);
        Optional<Cursor> right = Optional.ofNullable(mismatch.target()).map(Cursor::new);
        List<Value> values = new ArrayList<>();
        for (int i = 0; i < from.size(); i++) {
            int place = i;
            String one = left.map(value -> text(from.get(place), value.next())).orElse("");
            String other = right.map(value -> text(to.get(place), value.next())).orElse("");
            boolean differs = left.isPresent()
                    && right.isPresent()
                    && !left.get().isAbsent()
                    && !Arrays.equals(source.comparable(place, left.get()), target.comparable(place, right.get()));
            int start = differs && Math.max(one.length(), other.length()) > SHOWN
                    ? Math.max(0, Arrays.mismatch(one.toCharArray(), other.toCharArray()) - LEAD)
                    : 0;
            values.add(new Value(from.get(place).name(), cut(one, start), cut(other, start), differs));
        }
        Table named = pair.table(Side.SOURCE);
        if (mismatch.side() == Side.TARGET) {
            named = named.withColumns(IntStream.range(0, from.size())
                    .mapToObj(i -> from.get(i).withType(to.get(i).type(), ""))
                    .toList());
        }
        return new RowDifference(mismatch.kind(), ValueText.identify(named, mismatch.row()), mismatch.copies(), values);
    }

    private static String text(Column column, Cursor value) {
        if (value.length() < 0) {
            return value.isNull() ? "NULL" : "";
        }
        String text = ValueText.show(column, value);
        return column.type().isText() ? "'" + text + "'" : text;
    }

    private static String cut(String text, int start) {
        int from = whole(text, start);
        int to = whole(text, start + SHOWN);
        StringBuilder shown = new StringBuilder(from > 0 ? "..." : "");
        text.substring(from, to).codePoints().forEach(point -> {
            if (Character.isISOControl(point)) {
                shown.append("\\x").append(HexFormat.of().toHexDigits((byte) point));
            } else {
                shown.appendCodePoint(point);
            }
        });
        return shown + (to < text.length() ? "..." : "");
    }

    /** The nearest offset that splits no character. */
    private static int whole(String text, int offset) {
        return offset >= text.length()
                ? text.length()
                : Character.isLowSurrogate(text.charAt(offset)) ? offset - 1 : offset;
    }
}
