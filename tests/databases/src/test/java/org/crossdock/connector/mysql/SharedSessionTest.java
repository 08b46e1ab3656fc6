package org.crossdock.connector.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Statement;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Host;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.junit.jupiter.api.Test;

/** In the connector's package, since no caller outside it can stop between two steps of one call. */
class SharedSessionTest {
    @Test
    void aStatementThatAnotherCallsLossHasClosedIsAnOutage() {
        try (var database = new Database(Host.MYSQL)) {
            var link = new MyLink(database.endpoint());

            assertThatThrownBy(() -> link.control.call(connection -> {
                        Statement begun = connection.createStatement();
                        database.execute("KILL " + link.control.text("SELECT CONNECTION_ID()"));
                        assertThatThrownBy(() -> link.control.text("SELECT SLEEP(10)"))
                                .isInstanceOf(CrossdockException.class);
                        return begun.execute("SELECT 1");
                    }))
                    .hasMessageContaining("statement closed")
                    .isInstanceOfSatisfying(
                            CrossdockException.class,
                            failure -> assertThat(failure.first().code()).isEqualTo(Problem.Code.CONNECTION));
        }
    }
}
