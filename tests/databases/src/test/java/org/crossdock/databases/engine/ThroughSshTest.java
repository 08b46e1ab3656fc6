package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.forward.AcceptAllForwardingFilter;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.databases.rig.Workload;
import org.crossdock.servers.ThrowawayServer;
import org.junit.jupiter.api.io.TempDir;

class ThroughSshTest extends OnServers {
    @BothWays
    void aTaskRunsThroughTunnelsAndOutlivesTheirLoss(Direction direction, @TempDir Path folder) throws Exception {
        KeyPair hostKey = KeyUtils.generateKeyPair("ssh-ed25519", 256);
        SshServer sshd = closing(SshServer.setUpDefaultServer());
        sshd.setHost(ThrowawayServer.HOST);
        sshd.setKeyPairProvider(KeyPairProvider.wrap(hostKey));
        sshd.setPasswordAuthenticator((user, password, session) -> password.equals("right"));
        sshd.setForwardingFilter(AcceptAllForwardingFilter.INSTANCE);
        sshd.start();
        Trial trial = trial(direction);
        Workload.create(trial.source);
        Path knownHosts = folder.resolve("known_hosts");
        for (String ssh : List.of("sources[0].ssh.", "target.ssh.")) {
            trial.set(ssh + "host", sshd.getHost())
                    .set(ssh + "port", sshd.getPort())
                    .set(ssh + "user", "me")
                    .set(ssh + "password", "right")
                    .set(ssh + "known-hosts", knownHosts);
        }
        assertThat(trial.refusal().cause()).contains(KeyUtils.getFingerPrint(hostKey.getPublic()));
        Files.writeString(
                knownHosts, "[127.0.0.1]:" + sshd.getPort() + " " + PublicKeyEntry.toString(hostKey.getPublic()));
        Running running = trial.start().untilStreaming();
        assertThat(sshd.getActiveSessions()).hasSize(2).allSatisfy(session -> session.close(true));
        trial.source.execute("DELETE FROM visits");
        running.until("the deletes", progress -> progress.changes().deletes() == Workload.ACCOUNTS)
                .stop();
        trial.sync();
        Await.until("the tunnels to close", () -> sshd.getActiveSessions().isEmpty());
    }
}
