package org.crossdock.databases.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.crossdock.databases.rig.Host;
import org.crossdock.spi.Browser;
import org.crossdock.spi.ServerReport;
import org.crossdock.spi.schema.Table;
import org.junit.jupiter.api.Test;

abstract class BrowserContract extends Capability {
    BrowserContract(Host host) {
        super(host);
    }

    private Browser browser() {
        return closing(connector.openBrowser(database.endpoint()));
    }

    @Test
    void reportsAServerThatIsReadyToStream() {
        ServerReport report = browser().report();
        assertThat(report.version()).containsPattern("\\d+\\.\\d+");
        assertThat(report.encryption()).isEmpty();
        assertThat(report.privileges()).isNotEmpty();
        assertThat(report.streamingProblems()).isEmpty();
    }

    @Test
    void pagesInOrderAndTellsNullFromEmpty() {
        database.execute("INSERT INTO t VALUES (1, 'a'), (2, NULL), (3, ''), (10, 'b')");
        assertThat(browser().page(describe("t"), Optional.of(new Browser.Order("k", true)), 1, 2))
                .containsExactly(List.of("3", ""), Arrays.asList("2", null));
    }

    @Test
    void cutsALongValueShort() {
        database.execute("CREATE TABLE big (body text)", "INSERT INTO big VALUES (repeat('a', 60000))");
        assertThat(browser()
                        .page(describe("big"), Optional.empty(), 0, 9)
                        .get(0)
                        .get(0))
                .startsWith("aaa")
                .hasSizeLessThan(10_000);
    }

    @Test
    void aDefinitionMakesTheSameTable() {
        Table before = describe("t");
        String definition = browser().definition(before.name());
        database.execute("DROP TABLE t", definition);
        assertThat(describe("t")).isEqualTo(before);
    }
}
