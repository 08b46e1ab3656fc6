package org.crossdock.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.crossdock.servers.Product;
import org.crossdock.servers.ServerKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BrowseIT extends ShopFixture {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRES"})
    void aServerIsTestedListedAndShown(ServerKind kind) throws Exception {
        createShop(kind, "all");
        String orders = source.name() + ".orders";

        assertThat(crossdock("connect", source.url(), "--password-file", folder.resolve("source.password"))
                        .exits(0)
                        .out())
                .containsPattern("Role +primary")
                .containsPattern("Streaming +ready");
        assertThat(crossdock("tables", task, source.name() + ".*").exits(0).out())
                .contains(orders)
                .hasLineCount(2);
        assertThat(crossdock("tables", task, "--target").exits(0).out()).contains("No table matches");
        assertThat(crossdock("show", task, orders, "--order-by", "id", "--descending", "--json")
                        .exits(0)
                        .out())
                .contains("CREATE TABLE", "\"rows\":[[\"3\",null],[\"2\",\"\"],[\"1\",\"café\"]]");
        assertThat(crossdock("show", task, orders + "x").exits(2).err()).contains("no such table");
    }

    @Test
    void theWorkbenchNeedsADisplay() throws Exception {
        ProcessBuilder workbench = Product.command("workbench");
        workbench.environment().keySet().removeAll(Set.of("DISPLAY", "WAYLAND_DISPLAY"));

        assertThat(start(workbench).exits(2).err()).contains("no display");
    }
}
