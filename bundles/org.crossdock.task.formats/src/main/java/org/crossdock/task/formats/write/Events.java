package org.crossdock.task.formats.write;

import java.util.Collection;
import java.util.List;
import org.crossdock.task.EventKind;
import org.crossdock.task.StreamOptions;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.TaskKeys;

/** Writes kinds of change as a task file has them. */
public final class Events {
    /** Crossdock sees the drop of a database as drops of its tables, which only the statement tells apart. */
    public static final String DROP_DATABASE = "\\bDROP\\s+(DATABASE|SCHEMA)\\b";

    /** Every change of schema but a new table. A collection comes of its first document, and is followed though the rest is not. */
    public static final List<EventKind> BUT_CREATION = List.of(
            EventKind.TRUNCATE_TABLE,
            EventKind.DROP_TABLE,
            EventKind.RENAME_TABLE,
            EventKind.CREATE_INDEX,
            EventKind.DROP_INDEX,
            EventKind.ALTER_TABLE);

    private Events() {}

    /** Event rules leave the changes out, since under "ignore" no new table would be followed. Two-way cannot have that. */
    public static StreamOptions.SchemaPolicy policy(boolean twoWay) {
        return twoWay ? StreamOptions.SchemaPolicy.IGNORE : StreamOptions.SchemaPolicy.APPLY;
    }

    /** Leaves out the kinds whose group is there too. */
    public static Fragment words(Collection<EventKind> kinds) {
        return texts(kinds.stream()
                .filter(kind -> kinds.stream().noneMatch(group -> group != kind && kind.is(group)))
                .sorted()
                .map(TaskKeys::word)
                .toList());
    }

    public static Fragment texts(Collection<?> items) {
        return new Fragment.Items(items.stream().map(Fragment::of).distinct().toList());
    }
}
