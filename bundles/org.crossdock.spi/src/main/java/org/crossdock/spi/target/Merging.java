package org.crossdock.spi.target;

import java.util.List;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;

/** What a target must spell out for a table that several shards share. It touches no server. */
public interface Merging {
    /** The design without partitions, whose bounds suit one shard alone. */
    Table unpartitioned(Table design);

    Column nullable(Column column);

    /** What its declaration says of a column beyond its value type. */
    String refinement(Column column);

    /** What decides which of the column's values are equal, beside its type. */
    String collation(Column column, Table table);

    /** The design of the ledger for a table with this key. Given a ledger, it gives the design that made it. */
    Table ledger(TableName name, Table merged, List<String> key);

    /** The condition that a row of the merged table is the shard's. */
    String own(Claim claim);

    /** Statements that delete the shard's rows. Like the next two, they can be run again. */
    List<String> removal(Claim claim);

    /** Sets a column in all of the shard's rows. */
    String filling(Claim claim, Table found, Column column, Alteration.Fill fill);

    /** Gives the shard each row that no other has. */
    String takeover(Claim claim);
}
