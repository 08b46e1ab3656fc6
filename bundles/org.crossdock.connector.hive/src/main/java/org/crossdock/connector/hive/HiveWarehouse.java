package org.crossdock.connector.hive;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.thrift.TApplicationException;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.ServerIdentity;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.files.FileSettings;
import org.crossdock.spi.files.FileStore;
import org.crossdock.spi.files.Ledger;
import org.crossdock.spi.files.ReplicaWriter;
import org.crossdock.spi.files.Warehouse;
import org.crossdock.spi.target.StateStore;

/** A metastore and its file systems. */
final class HiveWarehouse implements Warehouse {
    private final Metastore metastore;
    private final HiveDefinitions definitions;
    private final Map<String, HiveState> states = new ConcurrentHashMap<>();
    private final StateTable stateTable;
    private volatile FileSystems files;

    HiveWarehouse(Endpoint endpoint) {
        metastore = new Metastore(endpoint);
        definitions = new HiveDefinitions(metastore, location -> files().qualify(location));
        stateTable = new StateTable(metastore);
        files = reach(FileSettings.NONE);
    }

    private FileSystems reach(FileSettings settings) {
        return new FileSystems(
                new HadoopFiles(settings, metastore.endpoint().address().user()), definitions::defaultFolder);
    }

    Metastore metastore() {
        return metastore;
    }

    @Override
    public void tune(FileSettings settings, Tuning tuning) {
        metastore.setTimeout(tuning.timeout());
        metastore.setPatience(tuning.stall());
        files = reach(settings);
    }

    @Override
    public ServerIdentity identity() {
        String id = metastore.ask("The metastore", client -> {
            try {
                return client.get_metastore_db_uuid();
            } catch (TApplicationException beforeHive3) {
                return "";
            }
        });
        return new ServerIdentity(id, id);
    }

    @Override
    public HiveCatalog catalog() {
        return new HiveCatalog(metastore);
    }

    @Override
    public HiveDefinitions definitions() {
        return definitions;
    }

    @Override
    public ReplicaWriter writer() {
        return new HiveWriter(metastore);
    }

    @Override
    public FileStore files() {
        return files;
    }

    @Override
    public StateStore state(String task) {
        return states.computeIfAbsent(task, name -> new HiveState(name, stateTable));
    }

    @Override
    public Ledger ledger() {
        return new Shelf(stateTable, "replaced");
    }

    @Override
    public boolean isStaging(String folder) {
        return folder.equals("_temporary") || folder.startsWith(".hive-staging") || folder.startsWith(".spark-staging");
    }

    @Override
    public Optional<String> checkSchema(byte[] content) {
        return AvroSchemas.objection(content);
    }

    @Override
    public void close() {
        metastore.close();
        states.values().forEach(HiveState::release);
        files.close();
    }
}
