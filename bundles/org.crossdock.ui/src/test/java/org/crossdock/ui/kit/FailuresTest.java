package org.crossdock.ui.kit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.crossdock.spi.Problem;
import org.junit.jupiter.api.Test;

class FailuresTest {
    @Test
    void whatIsLeftOutIsCounted() {
        List<Problem> problems = IntStream.range(0, 10_000)
                .mapToObj(n -> new Problem(
                                Problem.Code.SCHEMA, "t" + n, n < 9_000 ? "No key." : "Cause " + n + ".", "Mend it.")
                        .fixedBy("FIX t" + n))
                .toList();

        assertThat(Failures.text(problems, 5))
                .contains("t9 and 8,990 more: No key.", "FIX t4;\n-- and 8,995 more", "Cause 9003.")
                .endsWith("And 996 more.");
    }
}
