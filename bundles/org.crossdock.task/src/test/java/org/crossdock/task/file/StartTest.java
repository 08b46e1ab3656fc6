package org.crossdock.task.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Optional;
import org.crossdock.spi.source.Start;
import org.junit.jupiter.api.Test;

class StartTest {
    private static Optional<Start> start(String mode, String keys) {
        String text = """
                version: 1
                name: shop
                mode: %s
                sources:
                  - id: main
                    url: mysql://app@db1
                    start: {%s}
                target:
                  url: mysql://app@db2
                tables:
                  include: ["shop.*"]
                """.formatted(mode, keys);
        return TaskFile.parse(text, Path.of("task.yaml")).sources().get(0).start();
    }

    @Test
    void eachKindIsRead() {
        assertThat(start("incremental", "binlog: 'binlog.000001:4 '")).contains(new Start.Offset("binlog.000001:4"));
        assertThat(start("incremental", "gtids: 0-1-5")).contains(new Start.Gtids("0-1-5"));
        assertThat(start("incremental", "slot: s, publication: p, lsn: 0/16B3748"))
                .contains(new Start.Slot("s", "p", Optional.of("0/16B3748"), false));
    }

    @Test
    void itMustNameOnePlaceInATaskThatDoesNotCopy() {
        assertThatThrownBy(() -> start("all", "gtids: 0-1-5")).hasMessageContaining("Set mode to incremental");
        assertThatThrownBy(() -> start("incremental", "gtids: 0-1-5, binlog: 'b.1:4'"))
                .hasMessageContaining("do not name one place");
        assertThatThrownBy(() -> start("incremental", "lsn: 0/1")).hasMessageContaining("do not name one place");
    }
}
