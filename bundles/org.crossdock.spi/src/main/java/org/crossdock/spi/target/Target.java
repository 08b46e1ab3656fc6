package org.crossdock.spi.target;

import java.util.List;
import java.util.Map;
import org.crossdock.spi.Fence;
import org.crossdock.spi.Lacking;
import org.crossdock.spi.Marks;
import org.crossdock.spi.Server;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.assess.Assessor;
import org.crossdock.spi.assess.ScratchSpace;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.ChangeLog;

/** A database that is written. */
public interface Target extends Server {
    int MOST_DOUBTS = 5000;

    /** Call it before anything is opened. */
    void tune(Tuning tuning);

    TableDesigner designer();

    StateStore state(String task);

    SchemaWriter openSchemaWriter();

    SchemaEditor openSchemaEditor();

    RowWriter openRowWriter(Lease lease);

    default WriteScript script() {
        throw new Lacking(designer().engine())
                .refusal("write a repair as a script", "Use verify --repair, or Repair on the Verify screen.")
                .exception();
    }

    default Merging merging() {
        throw new Lacking(designer().engine())
                .refusal("merge shards", "Route each source table to a table of its own.")
                .exception();
    }

    default Marks marks() {
        return new Lacking(designer().engine());
    }

    Fence fence();

    Assessor assessor();

    default ScratchSpace scratch(String task) {
        return new Lacking(designer().engine());
    }

    /** Whether it follows its source by replaying commands. Those are right only on top of one whole snapshot, so a copy cannot be resumed. */
    default boolean replays() {
        return false;
    }

    /**
     * Of a target that replays: some of the rows on which a command may not have done what it did on the source. They stay in doubt
     * until they are {@link ChangeLog#resend sent again}.
     *
     * @return by source table, at most {@link #MOST_DOUBTS} in all and no empty list
     */
    default Map<TableName, List<byte[]>> doubtedKeys(String task, List<TableMapping> tables) {
        return Map.of();
    }

    /** Whether the time of a row, or of a part of it, has run out here, so that it need not be as any snapshot has it. */
    default boolean hasExpired(byte[] row) {
        return false;
    }
}
