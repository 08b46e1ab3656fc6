package org.crossdock.spi.target;

import org.crossdock.spi.Fence;
import org.crossdock.spi.Lacking;
import org.crossdock.spi.Marks;
import org.crossdock.spi.Server;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.assess.Assessor;
import org.crossdock.spi.assess.ScratchSpace;

/** A database that is written. */
public interface Target extends Server {
    /** Call it before anything is opened. */
    void tune(Tuning tuning);

    TableDesigner designer();

    StateStore state(String task);

    SchemaWriter openSchemaWriter();

    SchemaEditor openSchemaEditor();

    RowWriter openRowWriter(Lease lease);

    default WriteScript script() {
        throw new Lacking(designer().engine())
                .refusal("write a repair as a script", "Use verify --repair.")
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
}
