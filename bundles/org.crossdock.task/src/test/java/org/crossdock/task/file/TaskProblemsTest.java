package org.crossdock.task.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.crossdock.task.file.Samples.SHOP;
import static org.crossdock.task.file.Samples.parse;

import java.util.List;
import java.util.Random;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TaskProblemsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            password:           | pasword:                        | 7  | Did you mean password?
            tables:             | tabels:                         | 10 | Did you mean tables?
            name:               | Name:                           | 3  | Did you mean name?
            password:           | pass:                           | 7  | The nearest known key is password
            version: 1          | version: 2                      | 2  | takes only 1
            version: 1          | # none                          | 3  | version is missing
            name: shop          | name: shop~name: again          | 4  | given twice; the first is at line 3
            name: shop          | name:                           | 3  | has no value
            name: shop          | name: [a]                       | 3  | single value
            name: shop          | name: shop~mode: copy           | 4  | full, incremental, all
            name: shop          | name: "shop                     | 3  | quote
            name: shop          | name: “shop”                    | 3  | curly quote
            ["shop.*"]          | [‘shop.*’]                      | 11 | curly quote
            - id: main          | - id: main~\turl: x             | 6  | tab
            name: shop          | name:\u00a0shop                 | 3  | no-break spaces
            target:             | target                          | 8  | key: value
            ["shop.*"]          | []                              | 11 | is empty
            ["shop.*"]          | [*.orders]                      | 11 | Put the value in quotes
            ["shop.*"]          | ["shop.a\\.b"]                  | 11 | single quotes
            ["shop.*"]          | ["shop.*"                       | 11 | not closed
            ["shop.*"]          | [orders]                        | 11 | NAMESPACE.TABLE
            ${env:SHOP_PASSWORD} | ${SHOP_PASSWORD}               | 7  | ${env:NAME}
            target:             | ^  - {id: MAIN, url: 'mysql://h'}~target:^ | 8 | same id
            target:             | target:~  tls: off~  tls-ca: ca | 10 | tls is off
            target:             | target:~  ssh: {host: h}        | 9  | user is missing in target.ssh
            tables:             | stream: {check: true, two-way: true}~tables: | 10 | take their rows for mismatches
            tables:             | stream: {two-way: true, schema-changes: apply}~tables: | 10 | come back through the other
            tables:             | stream: {transactional: true, writers: 2}~tables: | 10 | one writer
            tables:             | stream: {heartbeat: {annotation: a}}~tables: | 10 | interval is missing
            tables:             | copy: {workers: 0}~tables:      | 10 | from 1 to 256
            tables:             | copy:~  chunk-rows: 1,000~tables: | 11 | digits alone
            tables:             | copy: 4~tables:                 | 10 | workers, content
            tables:             | routes: {from: a.b}~tables:     | 10 | must be a list
            tables:             | columns: [{table: a.b, column: c}]~tables: | 10 | does nothing
            tables:             | columns: [{table: a.b, column: c, drop: yes, type: int}]~tables: | 10 | drops a column and also
            tables:             | ---~tables:                     | 10 | second YAML document
            """)
    void oneMistakeGivesOneProblemAtItsLine(String right, String wrong, int line, String message) {
        assertThat(problems(SHOP.replace(right, wrong.replace('~', '\n'))))
                .singleElement()
                .satisfies(problem -> {
                    assertThat(problem.code()).isEqualTo(Problem.Code.BAD_TASK);
                    assertThat(problem.toString())
                            .startsWith(Samples.ORIGIN + ":" + line + ": ")
                            .contains(message);
                    assertThat(TaskText.lineOf(problem)).isEqualTo(line);
                });
    }

    @Test
    void allProblemsComeAtOnceInTheOrderOfTheFile() {
        String text = SHOP.replace("shop   #", "n".repeat(65) + " #")
                .replace("mysql://", "")
                .replace("include", "includes");
        assertThat(problems(text)).extracting(TaskText::lineOf).containsExactly(3, 6, 11);
        assertThat(parse(SHOP.replace("shop   #", "😀".repeat(64) + " #")).name())
                .hasSize(128);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing", "just words", "- a"})
    void aFileWithoutKeysHoldsNoTask(String text) {
        assertThat(problems(text)).singleElement().asString().contains("holds no task");
    }

    @Test
    void deepNestingIsRefused() {
        assertThat(problems("a: " + "[".repeat(5000)))
                .singleElement()
                .asString()
                .contains("nested too deeply");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password: *hunter2",
                "password: &hunter2",
                "password: !hunter2",
                "password: !!hunter2",
                "password: @hunter2",
                "password: \"\\hunter2\"",
                "password: 'hunter2",
                "password: “hunter2”",
                "password:hunter2",
                "password: a: hunter2",
                "password: {hunter2}",
                "password: ${hunter2}",
                "pasword: hunter2",
                "tls: auto\n      password hunter2",
                "ssh: {password: a,hunter2}",
                "ssh: {password:hunter2}",
                "password: |hunter2"
            })
    void aMangledPasswordIsRefusedAndNotRepeated(String line) {
        assertThatThrownBy(() -> parse(SHOP.replace("password: ${env:SHOP_PASSWORD}", line)))
                .isInstanceOf(CrossdockException.class)
                .hasMessageNotContaining("unter2")
                .hasNoCause();
    }

    @Test
    void anyDamageGivesATaskOrAProblem() {
        Random random = new Random(5);
        int refused = 0;
        for (int i = 0; i < 5000; i++) {
            int at = random.nextInt(SHOP.length() - 3);
            String text = new StringBuilder(SHOP)
                    .replace(at, at + random.nextInt(4), Samples.awkward(random))
                    .toString();
            try {
                assertThat(parse(text).sources()).isNotEmpty();
            } catch (CrossdockException e) {
                assertThat(e.problems()).allMatch(problem -> problem.subject().matches(".*:\\d+"));
                refused++;
            }
        }
        assertThat(refused).isBetween(2500, 4999);
    }

    private static List<Problem> problems(String text) {
        return catchThrowableOfType(CrossdockException.class, () -> parse(text)).problems();
    }
}
