package org.crossdock.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.crossdock.servers.Product;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.servers.compare.Namespace;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a small source database, an empty target and a task, and checks that no password is ever printed. */
abstract class ShopFixture {
    // The servers serve every test class, and go with the JVM.
    static final ThrowawayServer MYSQL = ServerKind.MYSQL.start();
    static final ThrowawayServer POSTGRES = ServerKind.POSTGRES.start();
    static final ThrowawayServer TARGET = ServerKind.POSTGRES.start();
    static final String WRONG_PASSWORD = "not-the-password";

    private static final AtomicInteger NAMES = new AtomicInteger();

    final String name = "shop" + NAMES.incrementAndGet();
    private final List<Invocation> invocations = new ArrayList<>();

    @TempDir
    Path folder;

    Namespace source;
    Namespace target;
    Path task;

    void createShop(ServerKind kind, String mode) throws SQLException, IOException {
        ThrowawayServer server = kind == ServerKind.MYSQL ? MYSQL : POSTGRES;
        server.createDatabase(name);
        TARGET.createDatabase(name);
        source = Namespace.of(server, name);
        target = Namespace.of(TARGET, name);
        onSource(
                "CREATE TABLE orders (id int PRIMARY KEY, note varchar(40))",
                "INSERT INTO orders VALUES (1, 'café'), (2, ''), (3, NULL)");
        task = Product.writeTask(folder, name, mode, source, target);
    }

    void onSource(String... statements) throws SQLException {
        source.server().execute(name, statements);
    }

    void editTask(String from, String to) throws IOException {
        assertThat(task).content().contains(from);
        Files.writeString(task, Files.readString(task).replace(from, to));
    }

    Invocation crossdock(Object... arguments) throws IOException {
        return start(Product.command(arguments));
    }

    Invocation start(ProcessBuilder command) throws IOException {
        var invocation = new Invocation(folder, command);
        invocations.add(invocation);
        return invocation;
    }

    /** The slots and publications on a PostgreSQL source. */
    List<String> keptOnSource() throws SQLException {
        return source.isPostgres()
                ? POSTGRES.query(
                        name,
                        "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() UNION ALL SELECT pubname FROM pg_publication")
                : List.of();
    }

    @AfterEach
    void noPasswordOrStackTraceWasPrinted() throws IOException {
        invocations.forEach(Invocation::close);
        for (Invocation invocation : invocations) {
            assertThat(invocation.out() + invocation.err())
                    .doesNotContain(
                            MYSQL.password(), POSTGRES.password(), TARGET.password(), WRONG_PASSWORD, "\tat ", "\033");
        }
    }
}
