package org.crossdock.databases.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.databases.rig.Direction.POSTGRES_TO_MYSQL;
import static org.crossdock.databases.rig.Direction.POSTGRES_TO_POSTGRES;

import java.util.List;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.junit.jupiter.api.Test;

/** PostgreSQL's constraints that some rows break, or that hold over periods. Version 18 adds all but the first. */
class LooseConstraintsTest extends OnServers {
    private Trial loose(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE p (k int PRIMARY KEY)",
                "CREATE TABLE t (k int PRIMARY KEY, n int, up int)",
                "INSERT INTO t VALUES (1, 0, 7), (2, NULL, NULL)",
                "ALTER TABLE t ADD CONSTRAINT positive CHECK (n > 0) NOT VALID");
        if (isRecent(trial)) {
            trial.source.execute(
                    "ALTER TABLE t ADD CONSTRAINT given NOT NULL n NOT VALID, ADD CONSTRAINT small CHECK (k < 0) NOT ENFORCED",
                    "ALTER TABLE t ADD CONSTRAINT parent FOREIGN KEY (up) REFERENCES p NOT ENFORCED",
                    "CREATE TABLE room (k int4range, open daterange, PRIMARY KEY (k, open WITHOUT OVERLAPS))",
                    "ALTER TABLE room REPLICA IDENTITY FULL",
                    "CREATE TABLE stay (k int PRIMARY KEY, room int4range, nights daterange NOT NULL NO INHERIT, CONSTRAINT within FOREIGN KEY (room, PERIOD nights) REFERENCES room)",
                    "INSERT INTO room VALUES ('[1,2)', '[2020-01-01,2021-01-01)')",
                    "INSERT INTO stay VALUES (1, '[1,2)', '[2020-02-01,2020-02-03)')");
        }
        return trial;
    }

    private static boolean isRecent(Trial trial) {
        return Integer.parseInt(trial.source.value("SHOW server_version_num")) >= 180000;
    }

    @Test
    void theyArriveAsTheyAreAndTightenWithTheSources() {
        Trial trial = loose(POSTGRES_TO_POSTGRES);
        trial.sync();
        assertThat(Schemas.dump(trial.target)).isEqualTo(Schemas.dump(trial.source));

        trial.source.execute("UPDATE t SET n = 1, up = NULL", "ALTER TABLE t VALIDATE CONSTRAINT positive");
        if (isRecent(trial)) {
            trial.source.execute(
                    "ALTER TABLE t VALIDATE CONSTRAINT given, ALTER CONSTRAINT parent ENFORCED",
                    "UPDATE room SET open = '[2020-01-01,)'");
        }
        trial.sync();

        assertThat(Schemas.dump(trial.target)).isEqualTo(Schemas.dump(trial.source));
    }

    @Test
    void anotherEngineGetsTheRowsAndTheNamesOfWhatItLacks() {
        Trial trial = loose(POSTGRES_TO_MYSQL).set("mode", "full");

        assertThat(String.join("\n", Schemas.omissions(trial)))
                .contains(
                        isRecent(trial)
                                ? List.of("positive", "given", "small", "parent", "room_pkey", "within")
                                : List.of("positive"));
        trial.sync();
    }
}
