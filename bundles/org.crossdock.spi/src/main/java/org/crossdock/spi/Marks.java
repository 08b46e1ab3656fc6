package org.crossdock.spi;

import java.util.List;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.schema.TableName;

/** What lets two tasks in opposite directions tell each other's writes from a user's. */
public interface Marks {
    /** A marked transaction first inserts a row here, and deletes it again. */
    TableName TABLE = new TableName("crossdock_meta", "marks");

    /** Where the rows of a marked transaction came from, by the row that it inserted. */
    static String origin(byte[] mark) {
        return new Cursor(mark).skip(2).asText();
    }

    /** The database's name in marks. It is made with the table and kept there, so a replica that takes over has it too. */
    String identify();

    /** What keeps this database from being one side of a two-way sync. */
    default List<Problem> checkMarking() {
        return List.of();
    }
}
