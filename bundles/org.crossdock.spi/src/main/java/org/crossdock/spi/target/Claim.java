package org.crossdock.spi.target;

import java.util.List;
import org.crossdock.spi.schema.TableName;

/**
 * One shard's hold on the rows of a merged table. The ledger lists the key of each row with the shard that brought it.
 *
 * @param key the merged table's key columns, in the ledger's order
 * @param takesUnclaimed whether the rows that the ledger does not list count as the shard's too
 */
public record Claim(TableName table, List<String> key, TableName ledger, long shard, boolean takesUnclaimed) {
    /** Starts the names of the state's entries that say what each shard is called. Its number follows. */
    public static final String NAMES = "shard/";

    public Claim takingUnclaimed(boolean takes) {
        return new Claim(table, key, ledger, shard, takes);
    }
}
