package org.crossdock.databases.mongo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.crossdock.databases.rig.Driven;
import org.crossdock.databases.rig.MongoTrial;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.spi.Browser;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.task.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectingTest extends OnServers {
    private final MongoTrial trial = closing(new MongoTrial());

    private Browser browse() {
        return Driven.ENGINE.browse(
                Credentials.STANDARD.endpoint(trial.task().sources().get(0).server()));
    }

    private static Problem failure(Runnable work) {
        return catchThrowableOfType(CrossdockException.class, work::run)
                .problems()
                .get(0);
    }

    @Test
    void theMembersAreLookedUpInDns() {
        trial.insert("c", "{_id: 1}").set("sources[0].tls", "off");

        trial.set(
                        "sources[0].url",
                        "mongodb+srv://dba@"
                                + LoopbackDns.nameOf(trial.from.servers().get(0).port()))
                .sync();

        trial.set("sources[0].url", "mongodb+srv://dba@unknown.cluster.test");
        assertThat(failure(this::browse).toString()).contains("DNS lists no servers", "HOST:PORT,HOST:PORT");
        trial.set("sources[0].url", "mongodb+srv://dba@127.0.0.1");
        assertThat(failure(this::browse).code()).isEqualTo(Problem.Code.BAD_TASK);
    }

    @ParameterizedTest
    @CsvSource({"365, , BUSY", "462, , BUSY", "202, , CONNECTION", "8, ResumableChangeStreamError, BUSY", "8, , SERVER"
    })
    void anErrorThatPassesIsKnownByItsCodeOrLabel(int code, String label, Problem.Code meaning) {
        Browser browser = closing(browse());
        trial.from.admin(
                "{configureFailPoint: 'failCommand', mode: 'alwaysOn', data: {failCommands: ['listDatabases'], errorCode: %s, errorLabels: [%s]}}"
                        .formatted(code, label == null ? "" : "'" + label + "'"));
        try {
            assertThat(failure(browser.catalog()::namespaces).code()).isEqualTo(meaning);
        } finally {
            trial.from.admin("{configureFailPoint: 'failCommand', mode: 'off'}");
        }
    }
}
