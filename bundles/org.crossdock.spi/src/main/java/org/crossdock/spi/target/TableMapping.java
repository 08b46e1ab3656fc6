package org.crossdock.spi.target;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;

/**
 * A source table and the table that receives it. Their stored columns correspond by place.
 *
 * @param adopted whether the target table was there before the task, so that its schema is left alone
 * @param claim for a shard, which of the target's rows are its own
 */
public record TableMapping(Table source, Table target, boolean adopted, Optional<Claim> claim) {
    public TableMapping(Table source, Table target, boolean adopted) {
        this(source, target, adopted, Optional.empty());
    }

    public TableMapping with(Optional<Claim> other) {
        return new TableMapping(source, target, adopted, other);
    }

    /** What the target calls the columns of the source's key. */
    public List<String> targetKey() {
        return keys().target().columns().stream().map(Column::name).toList();
    }

    /** Where the source's key stands in a row. */
    public int[] keyPlaces() {
        return source.places(source.key());
    }

    /** This mapping narrowed to the key's columns, as the rows of a {@link Write.DeleteKeys} hold them. */
    public TableMapping keys() {
        return narrowed(keyPlaces());
    }

    /** This mapping narrowed to the columns at these places. */
    public TableMapping narrowed(int[] places) {
        return new TableMapping(narrowed(source, places), narrowed(target, places), adopted);
    }

    private static Table narrowed(Table table, int[] places) {
        return table.withColumns(
                Arrays.stream(places).mapToObj(table.stored()::get).toList());
    }
}
