package org.crossdock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.crossdock.task.file.TaskFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that need no server. */
class MainTest {
    private static final String TASK = """
            version: 1
            name: shop
            sources:
              - id: main
                url: mysql://app@127.0.0.1:1
                password: open-sesame
            target:
              url: postgresql://app@127.0.0.1:1/shop
            tables:
              include: ["shop.*"]
            """;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        run                                          | Missing required parameter
        stats TASK                                   | status
        run TASK --until-caughtup                    | --until-caught-up
        run TASK --throttle -1                       | -1: This is not a whole number
            run TASK --throttle 20k --detach             | No cluster was given
            export TASK --to TASK                        | This is a file
        copy-again TASK shop.*                       | This is a pattern
        add-table TASK orders                        | orders
        schema-change TASK --replace ;               | It is empty
        schema-change TASK --replace=                | It is empty
        schema-change TASK --apply --skip            | mutually exclusive
        schema-change TASK --source other --skip     | Give one of: main
        run absent.yaml                              | does not exist
            run TASK --log-format xml                    | Give plain or json
            run TASK --metrics 65536                     | no address to listen on
            run TASK --metrics http://localhost:9464     | no address to listen on
        show TASK shop.orders --rows 10001           | from 0 to 10,000
        connect TASK --source other                  | Give one of: main
        connect TASK --password-env X                | a task names its own passwords
        connect mysql://app:open-sesame@127.0.0.1:1  | The URL holds a password
        mysql://app:open-sesame@127.0.0.1:1          | There is no command
                    import TASK                                  | needs no import
            export TASK --format dm                      | DM moves only from MySQL to MySQL
            export TASK --format xml                     | Give crossdock or dm
            status TASK --source-config TASK             | go with a task of DM
            workbench --run                               | No task was given
        demo --headless                              | clone
        """)
    void badUsageIsRefusedWithItsCause(String line, String cause) throws IOException {
        assertThat(execute(line.replace("TASK", task()).split(" "))).isEqualTo(2);
        assertThat(err.toString()).contains(cause).doesNotContain("open-sesame", "Exception");
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void helpIsACommandToo() {
        assertThat(execute("help", "run")).isZero();
        assertThat(out.toString()).contains("--until-caught-up");
    }

    @Test
    void aRefusalIsJsonForScripts() {
        assertThat(execute("status", "absent \"one\".yaml", "--json")).isEqualTo(2);
        assertThat(out.toString())
                .startsWith(
                        "{\"version\":1,\"problems\":[{\"code\":\"bad_task\",\"subject\":\"absent \\\"one\\\".yaml\"");
    }

    @Test
    void aLogHasTimesAndLevelsEvenBeforeTheTaskIsRead() {
        String time = "\\d{4}-[-\\d]{5}T[:\\d]{8}\\.\\d{3}Z";
        assertThat(execute("run", "absent.yaml", "--log-format", "plain")).isEqualTo(2);
        assertThat(err.toString().lines()).hasSize(2).allMatch(line -> line.matches(time + " ERROR .*"));

        err.getBuffer().setLength(0);
        assertThat(execute("run", "absent.yaml", "--log-format", "json")).isEqualTo(2);
        assertThat(err.toString())
                .hasLineCount(1)
                .containsPattern("\"time\":\"" + time + "\",\"level\":\"error\",\"event\":\"problem\"");
        assertThat(out.toString()).startsWith("{");
    }

    @Test
    void theNewsOfAnotherToolsFileIsLoggedAsJsonToo() {
        execute("run", "../../examples/gravity/replication.toml", "--log-format", "json", "--metrics", "none");
        assertThat(err.toString().lines())
                .allMatch(line -> line.startsWith("{"))
                .anyMatch(line -> line.contains("Read as a file of Gravity"));
    }

    @Test
    void aPortThatIsTakenRefusesTheRun() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            assertThat(execute("run", task(), "--metrics", "" + taken.getLocalPort()))
                    .isEqualTo(2);
        }
        assertThat(err.toString()).contains("cannot listen on");
    }

    @Test
    void bashCompletesCommandsAndOptions() throws Exception {
        assertThat(execute("completion")).isZero();
        Path script = Files.writeString(folder.resolve("completion"), out.toString());
        Process bash = new ProcessBuilder("bash", "-c", """
        source "$0"
        offer() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"; _complete_crossdock; echo "${COMPREPLY[@]}"; }
        offer crossdock cuto
        offer crossdock run --sta""", script.toString()).start();
        assertThat(bash.inputReader().lines()).containsExactly("cutover", "--standby");
    }

    @Test
    void anExportHoldsNoPassword() throws IOException {
        assertThat(execute("export", task())).isZero();
        assertThat(out.toString()).contains("${env:CROSSDOCK_MAIN_PASSWORD}").doesNotContain("open-sesame");
        assertThat(TaskFile.parse(out.toString(), folder.resolve("x.yaml")).name())
                .isEqualTo("shop");
    }

    @Test
    void anExportOverwritesNothing() throws IOException {
        Path server = folder.resolve("server");
        assertThat(execute("export", task(), "--to", server.toString())).isZero();
        assertThat(server.toFile().list()).containsExactlyInAnyOrder("shop.yaml", "shop.env", "crossdock-shop.service");
        Files.delete(server.resolve("shop.yaml"));
        Files.writeString(server.resolve("shop.env"), "filled in");

        assertThat(execute("export", task(), "--to", server.toString())).isEqualTo(2);
        assertThat(server.resolve("shop.env")).hasContent("filled in");
        assertThat(server.resolve("shop.yaml")).doesNotExist();
    }

    @Test
    void anImportPrintsTheTaskAndReportsEachKey() throws IOException {
        assertThat(execute("import", "../../examples/dm/task.yaml", "--source-config", "../../examples/dm/east.yaml"))
                .isZero();
        assertThat(out.toString()).contains("mysql://app@db1:3306", "# Fill in").doesNotContain("change-me");
        assertThat(err.toString())
                .containsPattern("mydumper-path +No effect")
                .contains("CROSSDOCK_EAST_PASSWORD")
                .doesNotContain("change-me");
    }

    @Test
    void anExportForDmWritesTheTaskAndItsSources() throws IOException {
        Path task = Files.writeString(folder.resolve("task.yaml"), TASK.replace("postgresql", "mysql"));
        assertThat(execute(
                        "export",
                        task.toString(),
                        "--format",
                        "dm",
                        "--to",
                        folder.resolve("dm").toString()))
                .isZero();
        assertThat(folder.resolve("dm").toFile().list())
                .containsExactlyInAnyOrder("shop-dm.yaml", "shop-source-main.yaml");
    }

    private String task() throws IOException {
        return Files.writeString(folder.resolve("task.yaml"), TASK).toString();
    }

    private int execute(String... arguments) {
        return Main.execute(new PrintWriter(out, true), new PrintWriter(err, true), arguments);
    }
}
