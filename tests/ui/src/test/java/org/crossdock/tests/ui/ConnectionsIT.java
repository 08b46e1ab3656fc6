package org.crossdock.tests.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.tests.ui.Bot.click;
import static org.crossdock.tests.ui.Bot.figure;
import static org.crossdock.tests.ui.Bot.menu;
import static org.crossdock.tests.ui.Bot.noDialog;
import static org.crossdock.tests.ui.Bot.screenshot;
import static org.crossdock.tests.ui.Bot.shows;
import static org.crossdock.tests.ui.Bot.tab;
import static org.crossdock.tests.ui.Bot.type;
import static org.crossdock.tests.ui.Bot.until;
import static org.crossdock.tests.ui.Items.expand;
import static org.crossdock.tests.ui.Items.select;
import static org.crossdock.tests.ui.Visitor.given;

import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.forward.AcceptAllForwardingFilter;
import org.crossdock.servers.Certificate;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.ui.runs.RunEditor;
import org.crossdock.ui.tasks.TaskActions;
import org.eclipse.swt.widgets.Tree;
import org.eclipse.swt.widgets.TreeItem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Connections, and where their passwords go. */
@ExtendWith(Shop.Shared.class)
class ConnectionsIT {
    @Test
    void passwordsAreSavedEncryptedOrAskedFor(Shop shop, @TempDir Path folder) throws Exception {
        Desk desk = shop.desk(folder, "connections").with("closedPort", ThrowawayServer.freePort());
        desk.visit(Create.class);
        assertThat(desk.workspace().resolve("secure-storage"))
                .content()
                .contains("mysql")
                .doesNotContain("postgresql");
        assertThat(desk.hasOnDisk(shop.mysql.password())).isFalse();
        assertThat(desk.hasOnDisk(shop.postgres.password())).isFalse();
        assertThat(desk.hasOnDisk(Steps.MASTER_PASSWORD)).isFalse();

        desk.visit(UnlockAndDelete.class);
        assertThat(desk.workspace().resolve("secure-storage")).content().doesNotContain("mysql");
    }

    @Test
    void certificatesAndHostKeysAreChecked(Shop shop, @TempDir Path folder) throws Exception {
        Certificate own = Certificate.make(folder, "own");
        KeyPair hostKey = KeyUtils.generateKeyPair("ssh-ed25519", 256);
        try (SshServer bastion = SshServer.setUpDefaultServer();
                AutoCloseable mysql = own.serveFrom(shop.mysql);
                AutoCloseable postgres = own.serveFrom(shop.postgres)) {
            bastion.setHost(ThrowawayServer.HOST);
            bastion.setKeyPairProvider(KeyPairProvider.wrap(hostKey));
            bastion.setPasswordAuthenticator((user, password, session) -> password.equals("sesame"));
            bastion.setForwardingFilter(AcceptAllForwardingFilter.INSTANCE);
            bastion.start();
            String entry = "[127.0.0.1]:" + bastion.getPort() + " " + PublicKeyEntry.toString(hostKey.getPublic());
            Path exported = shop.writeTask(folder, "exported", "all", "tunnel");
            Files.writeString(
                    exported, Files.readString(exported).replace("target:\n", "target:\n  tls-ca: missing.pem\n"));
            Desk desk = shop.desk(folder, "tunnel")
                    .with("right", own.file())
                    .with("exported", exported)
                    .with("wrong", Certificate.make(folder, "stranger").file())
                    .with("sshPort", bastion.getPort())
                    .with(
                            "changed",
                            Files.writeString(
                                    folder.resolve("changed"),
                                    "[127.0.0.1]:" + bastion.getPort() + " "
                                            + PublicKeyEntry.toString(KeyUtils.generateKeyPair("ssh-ed25519", 256)
                                                    .getPublic())))
                    .with("hosts", Files.writeString(folder.resolve("hosts"), "# no line end"));

            desk.visit(Trust.class);

            assertThat(folder.resolve("hosts")).hasContent("# no line end\n" + entry);
            assertThat(desk.hasOnDisk("sesame")).isFalse();
        }
    }

    static final class Trust implements Visit {
        @Override
        public void run() {
            certificates();
            hostKey();
            missingAuthority();
        }

        private static void missingAuthority() {
            Bot.act(() -> TaskActions.open(Path.of(given("exported")), RunEditor::open));
            figure("Errors", text -> text.contains("missing.pem"));
            Steps.fillConnection("near", given("target"), given("targetPassword"));
            tab("TLS");
            type("CA file", given("right"));
            Steps.save();
            noDialog();
            figure("Changes applied", text -> text.contains("0 inserts"));
        }

        private static void certificates() {
            for (String side : List.of("source", "target")) {
                Steps.fillConnection(side, given(side), given(side + "Password"));
                tab("TLS");
                type("CA file", given("wrong"));
                click("Test");
                shows("certificate is not trusted");
                type("CA file", given("right"));
                click("Test");
                shows("TLSv1.3");
                click("Cancel");
                noDialog();
            }
        }

        private static void hostKey() {
            Steps.fillConnection("far", given("source"), given("sourcePassword"));
            tab("SSH tunnel");
            click("Connect through");
            type("SSH host", "127.0.0.1");
            type("SSH port", given("sshPort"));
            type("SSH user", "ops");
            type("Password or passphrase", "sesame");
            type("Known hosts", given("changed"));
            click("Test");
            shows("someone stands in between");
            assertThat(Bot.offers("Trust")).isFalse();
            type("Known hosts", given("hosts"));
            click("Test");
            shows("SHA256:");
            screenshot("unknown-host-key");
            click("Trust This Key");
            shows("Compare this fingerprint");
            click("Trust");
            shows("The log is ready");
            Steps.save();
            Steps.chooseMasterPassword();
            noDialog();
            expand("Connections", "far", "shop", "orders");
        }
    }

    static final class Create implements Visit {
        @Override
        public void run() {
            Steps.fillConnection("saved", "mysql://dba@127.0.0.1:" + given("closedPort"), "wrong");
            click("Test");
            shows("Remedy");
            type("Port", "99999");
            shows("A port is a number from 1 to 65535");
            type("URL", given("source"));
            click("Test");

            shows("Failed");

            type("URL", given("source").replace("@", ":" + URLEncoder.encode(given("sourcePassword"), UTF_8) + "@"));
            figure("URL", given("source")::equals);
            click("Test");
            shows("Privileges");
            Steps.save();
            Steps.chooseMasterPassword();
            noDialog();

            Steps.connect("asked", given("target"), given("targetPassword"));
            menu(select(expand("Connections", "saved")), "Duplicate");
            figure("Name", "saved 2"::equals);
            Steps.save();
            noDialog();
            expand("Connections", "saved 2", "shop", "orders");
        }
    }

    static final class UnlockAndDelete implements Visit {
        @Override
        public void run() {
            Items.unfold(expand("Connections", "saved"));
            Steps.answer("Master Password", "not it");
            shows("That was not the master password");
            Steps.answer("Master Password", Steps.MASTER_PASSWORD);
            noDialog();
            expand("Connections", "saved", "shop", "orders");

            Items.unfold(expand("Connections", "asked"));
            Steps.answer("Password", "wrong");
            noDialog();
            TreeItem asked = expand("Connections", "asked");
            until("the refusal", () -> asked.getItem(0).getText(), text -> text.contains("password"));
            menu(select(asked), "Refresh");
            shows("The last login was refused");
            Steps.answer("Password", given("targetPassword"));
            noDialog();
            expand("Connections", "asked", "public");

            Tree tree = select(expand("Connections", "saved"), expand("Connections", "saved 2"));
            menu(tree, "Delete Connection");
            assertThat(shows("Delete these connections")).contains("saved\n", "saved 2");
            click("Delete");
            until("one connection", tree::getItemCount, count -> count == 1);
        }
    }
}
