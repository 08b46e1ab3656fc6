package org.crossdock.task.formats;

import static org.assertj.core.api.Assertions.assertThat;

import org.crossdock.task.formats.read.Finding.Fate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SmartBulkCopyTest extends Samples {
    @Test
    void importsTablesAndDefaultsAndAsksForEndpoints() {
        Translation translation = translate("""
                {"source": {"connection-string": "Server=a;User Id=sa;Password=change-me"}, "tables": ["[dbo].[Order Lines]", "+:hr.*", "-:hr.pay"]}""");
        assertThat(flat(translation))
                .contains(
                        "include: - \"dbo.Order Lines\" - \"hr.*\" exclude: - hr.pay",
                        "workers: 7 content: data existing: append",
                        "existing-indexes: refuse",
                        "require-read-only: true",
                        "attempts: 5 longest-delay: 40 timeout: 5400");
        assertThat(keys(translation, Fate.MISSING))
                .containsExactly("source.connection-string", "destination.connection-string");
        assertRefused(translation, "source.connection-string", "SQL Server");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "logical-partitions": "8GB"  | chunk-mb: 8192
            "logical-partitions": "8"    | chunks: 9
            "Truncate-Tables": "true"    | existing: truncate
            "safe-check": "none"         | require-read-only: false
            "compatibility-mode": true,  | bulk: false
            """)
    void translatesAnOption(String option, String ours) {
        assertThat(flat(translate("{\"tables\": [\"*\"], \"options\": {" + option + "}}")))
                .contains(ours);
    }

    @Test
    void refusesWhatItCannotDo() {
        assertRefused(translate("{\"tables\": [\"*\"], \"options\": {\"tasks\": 33}}"), "options.tasks", "1 to 32");
        assertRefused(
                translate("{\"tables\": [\"*\", \"-:hr.*\", \"+:hr.pay\"]}"), "tables[2]", "exclusion always wins");
    }
}
