package org.crossdock.databases.cutover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.Host;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.progress.CutoverProgress;
import org.crossdock.engine.progress.CutoverProgress.Action;
import org.crossdock.engine.progress.CutoverProgress.State;
import org.crossdock.spi.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Cutovers by a user who has only the privileges that the manual names. */
class OrdinaryUsersTest extends OnCutovers {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL_TO_POSTGRES", "MARIADB_TO_POSTGRES"})
    void onMySqlTheFenceTakesOnePrivilegeAndSeeingWritersAnother(Direction direction) {
        Trial trial = shop(direction);
        Database source = trial.source;
        String user = trial.useNewUser(source);
        source.execute(
                "GRANT SELECT, LOCK TABLES ON " + source.name + ".* TO " + user,
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + user);
        trial.sync();
        source.execute("REVOKE LOCK TABLES ON " + source.name + ".* FROM " + user, "GRANT RELOAD ON *.* TO " + user);
        List<Problem> blind =
                ends(State.REFUSED, cutover(trial, UNFENCED).dryRun()).allProblems();
        assertThat(blind).singleElement().asString().contains("LOCK TABLES");
        blind.get(0).fix().forEach(source::execute);

        String privilege = source.host == Host.MARIADB ? "READ_ONLY ADMIN" : "SYSTEM_VARIABLES_ADMIN";
        assertThat(ends(State.REFUSED, cutover(trial, FENCED).dryRun()).allProblems())
                .singleElement()
                .asString()
                .contains(privilege);
        source.execute("GRANT " + privilege + " ON *.* TO " + user, ORDER);

        if (source.host == Host.MYSQL) {
            // This user may not list prepared transactions, and must still not pass one.
            source.execute("XA START 'hung'", ORDER, "XA END 'hung'", "XA PREPARE 'hung'");
            try {
                Cutover held = cutover(trial, FENCED);
                CompletableFuture<CutoverProgress> end = start(held);
                awaitStep(held, Action.STOP_WRITES);
                held.abort();
                ends(State.UNDONE, end.join());
            } finally {
                source.execute("SET GLOBAL read_only = OFF", "XA COMMIT 'hung'");
            }
        }

        assertThat(ends(State.DONE, cutover(trial, FENCED).execute()).allProblems())
                .isEmpty();
        assertFenced(source);
        assertThat(trial.differences()).isEmpty();
    }

    @Test
    void onPostgresASuperuserWhoLooksInDoesNotKeepTheOwnerFromUndoing() throws Exception {
        Trial trial = shop(Direction.POSTGRES_TO_POSTGRES);
        Database source = trial.source;
        String user = trial.useNewUser(source);
        source.execute("""
                ALTER USER %1$s REPLICATION PASSWORD '%3$s'; GRANT pg_signal_backend, pg_read_all_stats TO %1$s;
                ALTER DATABASE %2$s OWNER TO %1$s; ALTER TABLE orders OWNER TO %1$s""".formatted(user, source.name, source.server.password()));
        trial.set("sources[0].password", source.server.password()).sync();
        assertThat(ends(State.REFUSED, cutover(trial, FENCED).dryRun()).allProblems())
                .asString()
                .contains("A superuser has a session");
        source.execute("SET application_name = crossdock");

        Connection holder = holdUp(trial);
        Cutover cutover = cutover(trial, FENCED);
        CompletableFuture<CutoverProgress> end = start(cutover);
        awaitStep(cutover, Action.STOP_WRITES);
        try (Connection superuser = source.connect();
                Connection application = source.server.connect(source.name, user)) {
            assertThatThrownBy(() -> Database.run(application, ORDER)).hasMessageContaining("read-only");
            cutover.abort();
            ends(State.UNDONE, end.join());
            Await.until("the read-only session to be ended", () -> !application.isValid(10));
            assertThat(superuser.isValid(10)).isTrue();
        }
        Database.run(holder, "ROLLBACK; SET application_name = crossdock");
        source.execute(ORDER);

        Await.until(
                "the superuser to be gone",
                () -> cutover(trial, FENCED).dryRun().state() == State.READY);
        assertThat(ends(State.DONE, cutover(trial, FENCED).execute()).allProblems())
                .isEmpty();
        assertFenced(source);
        assertThat(source.subscriptions()).isEmpty();
        assertThat(trial.differences()).isEmpty();
    }
}
