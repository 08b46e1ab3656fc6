package org.crossdock.databases.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.MongoTrial;
import org.crossdock.servers.Proxy;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.assess.Release;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.file.Urls;
import org.junit.jupiter.api.Test;

/** What the lock makes of the little that MongoDB shows an ordinary user of the connections. */
class MongoLockTest extends Capability {
    private final String url = MongoTrial.sources().url().replace("dba@", MongoTrial.APPLICATION + "@");

    MongoLockTest() {
        super(new MongoSpecimen());
    }

    private Target open(String through) {
        Endpoint usual = specimen.endpoint();
        return closing(connector.openTarget(new Endpoint(Urls.parse(through), usual.password(), usual.tls())));
    }

    @Test
    void anIdleHolderKeepsTheLockAndOneThatIsGoneLosesIt() throws IOException {
        Proxy proxy = closing(new Proxy(specimen.endpoint().address().port().orElseThrow()));
        Target next = open(url);
        // Only where the server does not show that the holder is gone may the lease be waited for.
        boolean shown = next.assessor().release().isBefore(new Release("MongoDB", 8, 1));
        StateStore waiting = withLease(next, shown ? Duration.ofHours(1) : Duration.ofSeconds(5))
                .state(task);

        assertThat(open(proxy.url(url)).state(task).tryLock()).isTrue();
        assertThat(waiting.isLocked()).isTrue();

        proxy.close();
        Await.until("the lock", waiting::tryLock);
    }
}
