package org.crossdock.tests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.stream.Stream;
import org.crossdock.servers.Product;
import org.crossdock.servers.ThrowawayFlink;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.tests.flink.FlinkRig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is refused before a job exists. */
class FlinkRefusalIT extends FlinkFixture {
    private final String nowhere = ThrowawayServer.HOST + ":" + ThrowawayServer.freePort();

    @BeforeEach
    void prepare() throws IOException {
        smallTask();
    }

    private String refusal(Object... options) throws IOException {
        return crossdock(Stream.concat(Stream.of("run", task), Stream.of(options))
                        .toArray())
                .exits(2)
                .err();
    }

    @Test
    void badOptionsAndUrls() throws IOException {
        assertThat(refusal("--detach")).contains("Add --flink URL");
        assertThat(refusal("--flink", nowhere)).contains("does not start with http://");
        assertThat(refusal("--flink", "http://me:hunter2@" + nowhere))
                .contains("holds a login")
                .doesNotContain("hunter2");
        assertThat(refusal("--flink", "http://" + nowhere + "x")).contains("It is no URL");
        assertThat(refusal("--flink", "http://" + nowhere)).contains(nowhere, "cannot be reached");
    }

    @Test
    void aPasswordInTheTask() throws IOException {
        editTask("${file:target.password}", FlinkRig.TARGET.password());
        assertThat(refusal("--flink", "http://" + nowhere)).contains("The task holds a password", "${env:NAME}");
    }

    @Test
    void aProductWithoutTheAddOn() throws IOException {
        ProcessBuilder command = Product.command("run", task, "--flink", "http://" + nowhere);
        command.environment().remove("CROSSDOCK_ADDONS");
        assertThat(start(command).exits(2).err()).contains("Flink add-on", "Unpack crossdock-flink-");
    }

    @Test
    void tooFewSlots() throws IOException {
        ThrowawayFlink flink = FlinkRig.cluster();
        assertThat(refusal("--flink", flink.url(), "--slots", 5)).contains("needs 5 slots", "4 free of 4", "at most 4");
        assertThat(flink.get("/jobs/overview")).doesNotContain(target.name + "\"");
    }

    /** One release of Flink is on the class path, so a page stands in for the others. */
    @Test
    void anotherReleaseOrNoFlinkAtAll() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(ThrowawayServer.HOST, 0), 0);
        Map.of(
                        "/old/overview", "{\"flink-version\":\"1.20.3\"}",
                        "/page/overview", "<html>Welcome</html>",
                        "/closed/overview", "{\"flink-version\":\"2.2.1\",\"slots-available\":1}")
                .forEach((path, body) -> server.createContext(path, exchange -> {
                    try (exchange) {
                        exchange.sendResponseHeaders(200, body.length());
                        exchange.getResponseBody().write(body.getBytes(UTF_8));
                    }
                }));
        server.start();
        try {
            String url =
                    "http://" + ThrowawayServer.HOST + ":" + server.getAddress().getPort();
            assertThat(refusal("--flink", url + "/old")).contains("runs Flink 1.20.3", "needs Flink 2.x");
            assertThat(refusal("--flink", url + "/page")).contains("not Flink's REST API");
            assertThat(refusal("--flink", url + "/closed")).contains("web.submit.enable");
        } finally {
            server.stop(0);
        }
    }
}
