package org.crossdock.servers.hive;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PrimaryKeysRequest;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.crossdock.servers.SetupException;
import org.crossdock.servers.ThrowawayServer;

/** A metastore of Hive 4 on Derby, which skips flushing to disk, with its warehouse in a local folder. */
public final class ThrowawayMetastore extends JavaServer {
    /** The settings of one that can {@link #refuseWrites}. */
    public static final Map<String, String> SWITCHABLE =
            Map.of("metastore.pre.event.listeners", "org.crossdock.servers.hive.ReadOnlySwitch");

    private final Map<String, String> overrides;

    public interface Call<T> {
        T on(ThriftHiveMetastore.Client client) throws TException;
    }

    public interface Order {
        void on(ThriftHiveMetastore.Client client) throws TException;
    }

    private ThrowawayMetastore(Map<String, String> overrides) throws IOException {
        super("-Dderby.system.durability=test", "org.apache.hadoop.hive.metastore.HiveMetaStore", "-p");
        this.overrides = overrides;
    }

    @Override
    protected void initialise() throws IOException {
        Path folder = folder();
        Map<String, String> settings = new HashMap<>(Map.of(
                "metastore.thrift.bind.host",
                ThrowawayServer.HOST,
                "metastore.warehouse.dir",
                "file:" + folder.resolve("warehouse"),
                "javax.jdo.option.ConnectionURL",
                "jdbc:derby:" + folder.resolve("db") + ";create=true",
                "datanucleus.schema.autoCreateAll",
                "true",
                "metastore.schema.verification",
                "false",
                "metastore.expression.proxy",
                "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
                "metastore.task.threads.always",
                "org.apache.hadoop.hive.metastore.events.EventCleanerTask"));
        settings.putAll(overrides);
        Files.writeString(
                folder.resolve("metastore-site.xml"),
                settings.entrySet().stream()
                        .map(setting -> "<property><name>" + setting.getKey() + "</name><value>" + setting.getValue()
                                + "</value></property>")
                        .collect(joining("\n", "<configuration>\n", "\n</configuration>\n")));
    }

    @Override
    protected boolean takesLogins() {
        try (Socket socket = new Socket(ThrowawayServer.HOST, port())) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    /** @param settings those of metastore-site.xml that override ours */
    public static ThrowawayMetastore start(Map<String, String> settings) {
        ThrowawayMetastore server = create("The metastore", () -> new ThrowawayMetastore(settings));
        if (!settings.containsKey("metastore.use.SSL")) {
            // It makes each of its own tables on first use, and its quick ways fail until they are all there.
            Table first =
                    avroTable("default", "first", "file:" + server.folder().resolve("first"), "key");
            server.tell(client -> {
                client.create_table(first);
                client.add_partition(partition(first, first.getSd().getLocation(), "value"));
                client.get_primary_keys(new PrimaryKeysRequest("default", "first"));
                client.drop_table("default", "first", false);
            });
        }
        return server;
    }

    public String url() {
        return "thrift://" + ThrowawayServer.HOST + ":" + port();
    }

    public <T> T ask(Call<T> call) {
        try (TSocket socket = new TSocket(ThrowawayServer.HOST, port())) {
            socket.open();
            return call.on(new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)));
        } catch (TException e) {
            throw new SetupException("The metastore refused: " + e, e);
        }
    }

    public void tell(Order order) {
        ask(client -> {
            order.on(client);
            return true;
        });
    }

    public void refuseWrites(boolean refuse) {
        Path file = folder().resolve(ReadOnlySwitch.FILE);
        try {
            if (refuse) {
                Files.createFile(file);
            } else {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void createDatabase(String name) {
        tell(client -> client.create_database(new Database(name, "", null, Map.of())));
    }

    /** An external table of Avro files with the columns id and note, which is yet to be created. */
    public static Table avroTable(String database, String name, String location, String... partitionKeys) {
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(new ArrayList<>(
                List.of(new FieldSchema("id", "bigint", null), new FieldSchema("note", "string", null))));
        storage.setLocation(location);
        storage.setInputFormat("org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat");
        storage.setOutputFormat("org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat");
        storage.setSerdeInfo(new SerDeInfo(name, "org.apache.hadoop.hive.serde2.avro.AvroSerDe", new HashMap<>()));
        Table table = new Table();
        table.setDbName(database);
        table.setTableName(name);
        table.setOwner("etl");
        table.setTableType("EXTERNAL_TABLE");
        table.setSd(storage);
        table.setPartitionKeys(Stream.of(partitionKeys)
                .map(key -> new FieldSchema(key, "string", null))
                .toList());
        table.putToParameters("EXTERNAL", "TRUE");
        return table;
    }

    /** One that is yet to be added. */
    public static Partition partition(Table table, String location, String... values) {
        StorageDescriptor storage = table.getSd().deepCopy();
        storage.setLocation(location);
        return new Partition(List.of(values), table.getDbName(), table.getTableName(), 0, 0, storage, new HashMap<>());
    }

    public Table table(String database, String name) {
        return ask(client ->
                client.get_table_req(new GetTableRequest(database, name)).getTable());
    }

    /** By their values, joined with slashes. */
    public Map<String, Partition> partitions(String database, String name) {
        Map<String, Partition> partitions = new TreeMap<>();
        ask(client -> client.get_partitions(database, name, (short) -1))
                .forEach(partition -> partitions.put(String.join("/", partition.getValues()), partition));
        return partitions;
    }
}
