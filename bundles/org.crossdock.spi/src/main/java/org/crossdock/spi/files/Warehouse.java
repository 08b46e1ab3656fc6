package org.crossdock.spi.files;

import java.util.Optional;
import org.crossdock.spi.Server;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.target.StateStore;

/** A catalog of tables, and the file systems that hold their data. Its names are in lower case, and any thread may use it. */
public interface Warehouse extends Server {
    /** Call it before anything is opened. */
    void tune(FileSettings settings, Tuning tuning);

    Definitions definitions();

    ReplicaWriter writer();

    FileStore files();

    /** Each entry of it is written whole, but several are not written as one. */
    StateStore state(String task);

    Ledger ledger();

    /** Whether a subfolder of this name holds what a writer has yet to move into place. */
    boolean isStaging(String folder);

    /** Why the content of a {@link Definition#schemaFile} is no schema, as a sentence. */
    Optional<String> checkSchema(byte[] content);
}
