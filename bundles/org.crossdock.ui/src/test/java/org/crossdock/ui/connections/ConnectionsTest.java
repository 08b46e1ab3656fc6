package org.crossdock.ui.connections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.crossdock.spi.Secret;
import org.crossdock.spi.Tls;
import org.crossdock.task.Password;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SshSpec;
import org.crossdock.task.file.Urls;
import org.crossdock.ui.connections.ConnectionDraft.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionsTest {
    private final ConnectionDraft draft = new ConnectionDraft("id");

    @Test
    void aPastedUrlGivesUpItsPassword() {
        assertThat(draft.paste(" jdbc:postgresql://app:p%40ss+w:rd@[::1]:5433/shop \n"))
                .contains(new Secret("p@ss+w:rd"));
        assertThat(draft.address()).hasToString("postgresql://app@[::1]:5433/shop");
        assertThat(draft.paste("mysql://app@db1:3306")).isEmpty();
        assertThat(draft.connection().name()).isEqualTo("db1");
    }

    @Test
    void aBadUrlIsRefusedWithoutRepeatingItsPassword() {
        assertThatThrownBy(() -> draft.paste("mysql://app:hunter%2@db1"))
                .hasMessageContaining("Password field")
                .hasMessageNotContaining("hunter");
        assertThatThrownBy(() -> draft.paste("mysql://app:hunter2@db1:0"))
                .hasMessageContaining("port")
                .hasMessageNotContaining("hunter");
    }

    @Test
    void anIncompleteDraftSaysWhatIsMissing() {
        assertThatThrownBy(draft::connection).hasMessageContaining("host");
        draft.paste("mysql://app@db1");
        draft.set(Field.SSH, "true");
        assertThatThrownBy(draft::connection).hasMessageContaining("SSH server's host");
    }

    @Test
    void everyFieldSurvivesARestart(@TempDir Path folder) {
        SshSpec ssh = new SshSpec(
                "bastion",
                2222,
                "ops",
                Optional.of(folder.resolve("key")),
                new Password.None(),
                Optional.of(folder.resolve("hosts")));
        ServerSpec server = new ServerSpec(
                Urls.parse("postgresql://a%40b@db:5432/my%20shop"),
                new Password.None(),
                new Tls(Tls.Mode.VERIFY, Optional.of(folder.resolve("ca.pem"))),
                Optional.of(ssh));
        Connection connection = new Connection("id", "Łódź = #1", server, true);
        Connections connections = new Connections(folder);
        connections.save(connection);
        connections.lend("lent", new ServerSpec(Urls.parse("mysql://app@db2"), new Password.None(), Tls.DEFAULT));

        assertThat(connections.all()).hasSize(2);
        assertThat(new Connections(folder).all()).containsExactly(connection);
    }

    @Test
    void aFileOfAnotherVersionIsSkippedAndKept(@TempDir Path folder) throws IOException {
        Path newer = Files.writeString(folder.resolve("x.properties"), "version=2\nscheme=mysql\nhost=db\ntls=auto\n");
        Files.writeString(folder.resolve("y.properties"), "version=1\nhost=");

        assertThat(new Connections(folder).all()).isEmpty();
        assertThat(newer).exists();
    }

    @Test
    void filesThatThisMachineLacksAreThoseOfTheSavedConnection(@TempDir Path folder) throws IOException {
        Function<Path, ServerSpec> with = file -> new ServerSpec(
                Urls.parse("mysql://app@db"),
                new Password.None(),
                new Tls(Tls.Mode.AUTO, Optional.of(file)),
                Optional.of(
                        new SshSpec("bastion", 22, "ops", Optional.of(file), new Password.None(), Optional.of(file))));
        ServerSpec exported = with.apply(folder.resolve("missing"));
        ServerSpec saved = with.apply(Files.createFile(folder.resolve("saved")));
        ServerSpec whole = with.apply(Files.createFile(folder.resolve("own")));
        Connections connections = new Connections(folder);

        connections.lend("lent", exported);
        assertThat(connections.fromHere(exported)).isEqualTo(exported);
        connections.save(new Connection("id", "saved", saved, false));
        assertThat(connections.fromHere(exported)).isEqualTo(saved);
        assertThat(connections.fromHere(whole)).isEqualTo(whole);
    }

    @Test
    void oneHostNameBehindTwoTunnelsHasTwoPasswords() {
        Function<String, Account> through = bastion -> Account.of(new ServerSpec(
                Urls.parse("mysql://app@localhost"),
                new Password.None(),
                Tls.DEFAULT,
                Optional.of(new SshSpec(bastion, 22, "ops", Optional.empty(), new Password.None(), Optional.empty()))));
        assertThat(through.apply("test")).isNotEqualTo(through.apply("live"));
    }
}
