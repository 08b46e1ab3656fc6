package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Host;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The two count as one engine, though neither has the other's usual collations. */
class MySqlAndMariaDbTest extends OnServers {
    @ParameterizedTest
    @CsvSource({
        "MYSQL, MARIADB, utf8mb4_0900_ai_ci, utf8mb4_0900_bin, utf8mb4_uca1400_nopad_ai_ci",
        "MARIADB, MYSQL, utf8mb4_uca1400_ai_ci, utf8mb4_nopad_bin, utf8mb4_0900_ai_ci"
    })
    void collationsAndJsonFitTheTarget(Host source, Host target, String usual, String exact, String twin) {
        Trial trial = closing(new Trial(new Database(source), new Database(target)));
        trial.source.execute(
                """
                CREATE TABLE t (k varchar(9) COLLATE %2$s PRIMARY KEY, note varchar(60) DEFAULT ' COLLATE %1$s', doc json, born year DEFAULT 2001)
                    COLLATE %1$s""".formatted(usual, exact),
                "INSERT INTO t (k, doc) VALUES ('a', JSON_OBJECT('a', 1.5, 'bb', 'é')), ('A', NULL), ('a ', NULL)");
        assertThat(trial.preview().omissions())
                .anyMatch(omission -> omission.contains(usual + "; the target has " + twin));
        trial.sync();

        trial.source.execute(
                "ALTER TABLE t ADD more varchar(9) COLLATE " + exact,
                "UPDATE t SET note = 'É', more = 'é', doc = JSON_ARRAY(2, JSON_OBJECT('x', 1e30)) WHERE k = 'A'");
        trial.sync();
        trial.verifyEqual();

        trial.target.execute("INSERT INTO t (k) VALUES ('b')");
        assertThat(trial.target.rows("SELECT k FROM t WHERE note = 'e' AND more <> 'e'"))
                .containsExactly("A");
        assertThat(trial.target.value("SELECT note FROM t WHERE k = 'b'")).isEqualTo(" COLLATE " + usual);
    }
}
