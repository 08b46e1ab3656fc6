package org.crossdock.servers.hive;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.MetaStorePreEventListener;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.events.PreEventContext;

/** Runs in a metastore, which has no read-only mode of its own, where an authorizer would. It refuses writes while a file exists. */
public final class ReadOnlySwitch extends MetaStorePreEventListener {
    /** In the server's folder. */
    static final String FILE = "read-only";

    public ReadOnlySwitch(Configuration settings) {
        super(settings);
    }

    @Override
    public void onEvent(PreEventContext event) throws MetaException {
        if (!event.getEventType().name().startsWith("READ_") && Files.exists(Path.of(FILE))) {
            throw new MetaException("The metastore is read-only");
        }
    }
}
