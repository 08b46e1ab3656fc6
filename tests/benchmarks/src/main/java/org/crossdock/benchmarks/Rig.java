package org.crossdock.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.ThrowawayMongo;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.servers.compare.Namespace;

/** The servers and scratch files of one benchmark. */
final class Rig implements AutoCloseable {
    static final String DATABASE = "bench";

    private final List<ThrowawayServer> servers = new ArrayList<>();
    private final List<ThrowawayMongo> mongos = new ArrayList<>();

    /** A new server with stock durability and room for the data in memory, and an empty database on it. */
    Namespace start(ServerKind kind, String... overrides) throws SQLException {
        Stream<String> settings = switch (kind) {
            case POSTGRES -> Stream.of("fsync=on", "shared_buffers=1GB");
            case MYSQL ->
                Stream.of(
                        "sync_binlog=1",
                        "innodb_flush_log_at_trx_commit=1",
                        "innodb_buffer_pool_size=2G",
                        "secure_file_priv=",
                        "mysql_native_password=ON");
            case MARIADB -> Stream.of("innodb_flush_log_at_trx_commit=1", "innodb_buffer_pool_size=2G");
        };
        ThrowawayServer server =
                kind.start(Stream.concat(settings, Stream.of(overrides)).toArray(String[]::new));
        servers.add(server);
        server.createDatabase(DATABASE);
        return Namespace.of(server, DATABASE);
    }

    ThrowawayMongo startMongo() {
        mongos.add(ThrowawayMongo.replicaSet());
        return mongos.get(mongos.size() - 1);
    }

    private Path folder() {
        return servers.isEmpty() ? mongos.get(0).folder() : servers.get(0).folder();
    }

    /** One that skips flushing, which only makes a backlog quicker to commit. */
    Namespace startSource(ServerKind kind) throws SQLException {
        return kind == ServerKind.POSTGRES
                ? start(kind, "synchronous_commit=off")
                : start(kind, "sync_binlog=0", "innodb_flush_log_at_trx_commit=2");
    }

    /** A new folder, removed with the servers. */
    Path scratch() throws IOException {
        return Files.createTempDirectory(folder(), "scratch");
    }

    /** Where the product keeps its start-up archive. */
    Path cache() {
        return folder().resolve("cache");
    }

    @Override
    public void close() {
        servers.forEach(ThrowawayServer::close);
        mongos.forEach(ThrowawayMongo::close);
    }
}
