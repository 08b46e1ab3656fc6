package org.crossdock.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import org.crossdock.servers.ServerKind;
import org.crossdock.servers.compare.Comparison;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RunIT extends ShopFixture {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRES"})
    void aTaskIsCheckedRunResumedAndReset(ServerKind kind) throws Exception {
        createShop(kind, "all");
        assertThat(crossdock("check", task, "--ddl").exits(0).out())
                .contains(source.name() + ".orders", "CREATE TABLE", "Ready to run: 1 table");
        assertThat(crossdock("status", task).exits(0).out()).contains("has not started");
        assertThat(target.tables()).isEmpty();
        assertThat(crossdock("reset", task).exits(0).out()).contains("has no progress in this target");

        assertThat(crossdock("run", task, "--until-caught-up").exits(0).out()).contains("Caught up", "3 rows copied");
        onSource("INSERT INTO orders VALUES (4, 'new')", "DELETE FROM orders WHERE id = 1");
        assertThat(crossdock("run", task, "--until-caught-up", "--json")
                        .exits(0)
                        .out())
                .startsWith("{\"version\":1,\"outcome\":\"finished\"")
                .contains("\"inserts\":1,\"updates\":0,\"deletes\":1")
                .hasLineCount(1);
        assertThat(crossdock("status", task).exits(0).out())
                .contains("not running, in phase stream", "Source main is at");

        assertThat(crossdock("reset", task).exits(0).out()).contains("is reset");
        assertThat(crossdock("status", task, "--json").exits(0).out()).contains("\"phase\":\"new\"");
        assertThat(keptOnSource()).isEmpty();
        assertThat(Comparison.differences(source, target)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRES"})
    void aStreamRefusesASecondRunnerAndEndsCleanlyOnSigterm(ServerKind kind) throws Exception {
        createShop(kind, "all");
        Invocation run = crossdock("run", task).reports("Streaming");
        onSource("UPDATE orders SET note = 'changed'");
        await().atMost(Invocation.PATIENCE)
                .until(() -> Comparison.differences(source, target).isEmpty());

        assertThat(crossdock("status", task).exits(0).out()).contains("is running, in phase stream");
        assertThat(crossdock("run", task, "--json").exits(2).out()).contains("already_running");
        assertThat(crossdock("reset", task, "--json").exits(2).out()).contains("already_running");
        assertThat(run.terminate().exits(0).out()).startsWith("Stopped");
    }

    @Test
    void aCopyThatIsStoppedHasNotSucceededAndResumes() throws Exception {
        createShop(ServerKind.POSTGRES, "full");
        onSource("INSERT INTO orders SELECT i, md5(i::text) FROM generate_series(4, 50000) i");

        assertThat(crossdock("run", task, "--throttle", 100)
                        .reports("Copying")
                        .terminate()
                        .exits(1)
                        .out())
                .startsWith("Stopped");
        assertThat(crossdock("run", task).exits(0).out()).startsWith("Finished").contains("50,000 rows");
        assertThat(crossdock("run", task).exits(0).err()).contains("already complete", "reset the task");
        assertThat(Comparison.differences(source, target)).isEmpty();
    }

    @Test
    void oneTableIsCopiedAgain() throws Exception {
        createShop(ServerKind.MYSQL, "all");
        crossdock("run", task, "--until-caught-up").exits(0);
        TARGET.execute(name, "UPDATE orders SET note = 'spoilt'");

        crossdock("copy-again", task, name + ".orders").exits(0);
        crossdock("run", task, "--until-caught-up").exits(0);
        assertThat(Comparison.differences(source, target)).isEmpty();
    }

    @Test
    void aValueThatDoesNotFitFailsTheRunByName() throws Exception {
        createShop(ServerKind.MYSQL, "full");
        onSource("UPDATE orders SET note = 'a\\0b' WHERE id = 2");

        assertThat(crossdock("run", task).exits(1).err()).contains("orders", "note");
    }
}
