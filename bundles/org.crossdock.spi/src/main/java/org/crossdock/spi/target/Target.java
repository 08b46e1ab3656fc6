package org.crossdock.spi.target;

import org.crossdock.spi.Server;

/** A database that is written. */
public interface Target extends Server {
    TableDesigner designer();

    StateStore state(String task);

    SchemaWriter openSchemaWriter();

    RowWriter openRowWriter(Lease lease);
}
