package org.crossdock.databases.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.databases.rig.Direction.MYSQL_TO_POSTGRES;

import java.util.List;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Preview;
import org.crossdock.task.Credentials;
import org.junit.jupiter.api.Test;

/** Text arrives as the characters that its own server takes it for. */
class CharsetsTest extends OnServers {
    @Test
    void singleBytesAndTheRowsOfCodesOnWhichTablesDisagree() {
        Trial trial = trial(MYSQL_TO_POSTGRES);
        Database source = trial.source;
        source.execute("SET sql_mode = '', group_concat_max_len = 1000000");
        List<String> charsets = source.rows(
                "SELECT character_set_name, maxlen FROM information_schema.character_sets WHERE character_set_name NOT REGEXP '^(binary|utf|ucs)'");
        for (String charset : charsets) {
            String[] nameAndWidth = charset.split("\\|");
            // Codes that the server has no character for are left out, as is NUL.
            source.execute("""
                    CREATE TABLE in_%1$s (k int PRIMARY KEY, v text CHARSET %1$s)
                    SELECT n DIV 256 AS k, group_concat(c ORDER BY n SEPARATOR '') AS v
                    FROM (SELECT n, CONVERT(char(n) USING %1$s) c FROM %2$s WHERE n DIV 256 IN (0, 0x81, 0x95, 0xA1, 0xA2, 0xA6, 0xA8, 0xD6, 0xF9)) codes
                    WHERE char_length(c) = 1 AND hex(CONVERT(c USING utf8mb4)) NOT REGEXP '^(3F|EFBFBD|00|ED[AB].*|)$' GROUP BY k""".formatted(nameAndWidth[0], source.numbers(nameAndWidth[1].equals("1") ? 255 : 65535)));
        }
        Preview preview = Trial.ENGINE.preview(trial.task(), Credentials.STANDARD);
        List<String> refused = source.tables().stream()
                .filter(table -> preview.problems().stream()
                        .anyMatch(problem -> problem.subject().contains(table + ",")))
                .toList();
        assertThat(refused).doesNotContain("in_latin1", "in_gbk");
        refused.forEach(table -> source.execute("DROP TABLE " + table));
        trial.sync();
        source.tables().forEach(table -> source.execute("UPDATE " + table + " SET k = k + 1000"));
        trial.sync();
    }
}
