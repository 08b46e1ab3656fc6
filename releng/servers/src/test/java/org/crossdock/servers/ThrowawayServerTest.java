package org.crossdock.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ThrowawayServerTest {
    @ParameterizedTest
    @EnumSource
    void keepsItsDataOverRestartsAndLeavesNothing(ServerKind kind) throws Exception {
        ThrowawayServer server = kind.start("max_connections=77");
        try (server) {
            server.createDatabase("kept");
            server.execute("kept", "CREATE TABLE notes (note varchar(9))", "INSERT INTO notes VALUES ('café 😀')");
            server.restart();
            server.crash();
            assertThatThrownBy(server::connect).isInstanceOf(SQLException.class);
            server.start();

            assertThat(server.query("kept", "SELECT note FROM notes")).containsExactly("café 😀");
            String setting = kind == ServerKind.POSTGRES ? "SHOW max_connections" : "SELECT @@max_connections";
            assertThat(server.query("kept", setting)).containsExactly("77");
        }
        assertThat(server.folder()).doesNotExist();
        assertThatThrownBy(server::connect).isInstanceOf(SQLException.class);
    }

    @Test
    void copiesOfOneDataFolderAreDifferentServers() throws Exception {
        try (var one = ServerKind.MYSQL.start();
                var other = ServerKind.MYSQL.start()) {
            assertThat(one.query("", "SELECT @@server_uuid")).isNotEqualTo(other.query("", "SELECT @@server_uuid"));
        }
    }

    @Test
    void aServerThatCannotStartShowsItsLog() {
        assertThatThrownBy(() -> ServerKind.POSTGRES.start("no_such_setting=1"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("no_such_setting");
    }

    @Test
    void aKilledJvmLeavesNoServer() throws Exception {
        String java = ProcessHandle.current().info().command().orElseThrow();
        Process holder = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Hold.class.getName(), "postgres")
                .start();
        assertThat(holder.inputReader().readLine()).startsWith("postgresql://");
        List<ProcessHandle> started = holder.descendants().toList();
        assertThat(started).isNotEmpty();

        holder.destroyForcibly();

        await().atMost(Duration.ofMinutes(1))
                .until(() -> started.stream()
                        .allMatch(process -> process.info().command().isEmpty()));
    }
}
