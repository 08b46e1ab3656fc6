package org.crossdock.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.crossdock.servers.Product;
import org.crossdock.servers.RedisClient;
import org.crossdock.servers.RedisServer;
import org.crossdock.servers.compare.RedisContents;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisIT {
    @AutoClose
    private final RedisServer source = RedisServer.start("7.4");

    @AutoClose
    private final RedisServer target = RedisServer.start("8");

    @TempDir
    private Path folder;

    private Invocation crossdock(Object... arguments) throws IOException {
        ProcessBuilder command = Product.command(arguments);
        command.environment().put("CROSSDOCK_OPTS", "-Xmx64m");
        return new Invocation(folder, command);
    }

    @Test
    void aWholeMigrationFitsInASmallHeap() throws IOException {
        Path task = Product.writeTask(folder, source, target);
        source.run(0, "CONFIG SET repl-backlog-size 32mb", "DEBUG POPULATE 1000");
        assertThat(crossdock("check", task).exits(0).out()).contains("0.keys", "repl-backlog-size");
        crossdock("run", task, "--until-caught-up").exits(0);
        try (RedisClient client = source.connect(1)) {
            client.call("EVAL", "for i = 1, 300000 do redis.call('INCR', 'n') end", 0);
        }
        crossdock("run", task, "--until-caught-up").exits(0);
        assertThat(target.run(1, "GET n")).isEqualTo("300000");
        target.run(0, "SET key:7 spoilt");
        assertThat(crossdock("verify", task).exits(3).out()).contains("key:7", "spoilt");
        crossdock("verify", task, "--repair").exits(0);
        assertThat(crossdock("show", task, "1.keys", "--type", "hash").exits(2).err())
                .contains("Give one of: string (1)");
        assertThat(crossdock("show", task, "1.keys", "--type", "string")
                        .exits(0)
                        .out())
                .contains("300000");
        crossdock("cutover", task).exits(0);
        assertThat(RedisContents.of(target, 0)).hasSize(1000).isEqualTo(RedisContents.of(source, 0));
    }

    @Test
    void theExampleOfApeDtsRuns() throws IOException {
        Path task = Files.writeString(
                folder.resolve("redis.ini"),
                Files.readString(Product.repository().resolve("examples/ape-dts/redis.ini"))
                        .replace("change-me@cache1:6379", source.password() + "@127.0.0.1:" + source.port())
                        .replace("change-me@cache2:6379", target.password() + "@127.0.0.1:" + target.port()));
        source.run(3, "RPUSH jobs a", "SELECT 2", "SET other 1");
        crossdock("run", task, "--until-caught-up").exits(0);
        source.run(3, "RPUSH jobs b", "FLUSHALL");
        crossdock("run", task, "--until-caught-up").exits(0);
        assertThat(target.run(1, "LLEN jobs")).isEqualTo(2L);
        assertThat(RedisContents.of(target, 2)).isEmpty();
    }
}
