package org.crossdock.tests.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.crossdock.tests.hive.Estate.EVENT;
import static org.crossdock.tests.hive.Estate.SOURCE;
import static org.crossdock.tests.hive.Estate.TARGET;
import static org.crossdock.tests.hive.Estate.URL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hive.metastore.api.Table;
import org.crossdock.servers.Product;
import org.crossdock.servers.Programs;
import org.crossdock.servers.hive.ThrowawayMetastore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built product with its add-on. */
class CommandLineIT {
    private static final int FILES = 12;
    private static final int FILE_BYTES = 1 << 20;

    @TempDir
    private Path folder;

    /** Returns all that it printed. */
    private String crossdock(int exit, Object... arguments) throws IOException {
        Process process = Product.command(arguments).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isEqualTo(exit);
        return output;
    }

    /** Two tables, of which the second is partitioned and has its schema's URL in its SerDe, by a file of Circus Train. */
    private Estate replicate(String firstMore, String secondLocation, String secondMore, String globalMore)
            throws IOException {
        Estate estate = Estate.in(folder);
        estate.plain("one", "Ada", "Grace");
        Table two = estate.create(
                "two",
                table -> table.getSd()
                        .getSerdeInfo()
                        .putToParameters(URL, table.getParameters().remove(URL)),
                "dt");
        Stream.of("a", "b").forEach(day -> estate.add(two, day, estate.from + "/two/dt=" + day, any -> {}));
        Path file = Files.writeString(folder.resolve("train.yml"), """
                source-catalog:
                  name: here
                  hive-metastore-uris: %s
                replica-catalog:
                  name: there
                  hive-metastore-uris: %s
                table-replications:
                  -
                    source-table:
                      database-name: %s
                      table-name: one
                    replica-table:
                      database-name: %3$s
                      table-name: one_copy
                      table-location: HOME/example/url/
                    %4$s
                  -
                    source-table:
                      database-name: %3$s
                      table-name: two
                    replica-table:
                      table-name: two_copy
                      table-location: %5$s
                    %6$s
                %7$s
                """.formatted(
                        SOURCE.url(), TARGET.url(), estate.db, firstMore, secondLocation, secondMore, globalMore)
                .replace("HOME", folder.toString()));
        assertThat(crossdock(0, "run", file)).contains("Read as a file of Circus Train", "3 files copied in 2 tables");
        assertThat(crossdock(0, "verify", file)).contains("Equal: 2 of 2 tables, 3 files.");
        Estate.delete(estate.from);
        Stream.of("one", "two").forEach(name -> SOURCE.tell(client -> client.drop_table(estate.db, name, false)));
        assertThat(estate.notes("one_copy")).containsExactly("Ada", "Grace");
        assertThat(estate.notes("two_copy")).containsExactly("a", "b");
        return estate;
    }

    private static String base(String url) {
        return "transform-options: {avro-serde-options: {base-url: HOME" + url + "}}";
    }

    /** The table and each of its partitions point at that copy, in which EVENT stands for the event of their data. */
    private void assertSchemaAt(Estate estate, String name, String path) {
        Table table = estate.replica(name);
        String event = table.getParameters().get("com.hotels.bdp.circustrain.replication.event");
        String expected = "file:" + folder + path.replace("EVENT", event);
        assertThat(event).matches(EVENT);
        assertThat(table.getParameters()).containsEntry(URL, expected);
        assertThat(table.getSd().getSerdeInfo().getParameters()).doesNotContainKey(URL);
        TARGET.partitions(estate.db, name).values().forEach(partition -> {
            assertThat(partition.getParameters()).containsEntry(URL, expected);
            assertThat(partition.getSd().getLocation()).contains("/" + event + "/dt=");
        });
    }

    @Test
    void aGlobalBaseThatIsTheTablesLocation() throws IOException {
        Estate estate = replicate("", "HOME/example/url", "", base("/example/url/"));
        assertSchemaAt(estate, "one_copy", "/example/url/EVENT/.schema/one.avsc");
        assertSchemaAt(estate, "two_copy", "/example/url/EVENT/.schema/two.avsc");
    }

    @Test
    void aBaseForEachTable() throws IOException {
        Estate estate = replicate(base("/base/url/"), "HOME/foo/baz/copy/is/here", base("/bazs/new/url/"), "");
        assertSchemaAt(estate, "one_copy", "/base/url/EVENT/one.avsc");
        assertSchemaAt(estate, "two_copy", "/bazs/new/url/EVENT/two.avsc");
    }

    @Test
    void aTablesBaseOverridesTheGlobalOne() throws IOException {
        Estate estate = replicate(base("/overriden/url/"), "HOME/other", "", base("/global/url"));
        assertSchemaAt(estate, "one_copy", "/overriden/url/EVENT/one.avsc");
        assertSchemaAt(estate, "two_copy", "/global/url/EVENT/two.avsc");
    }

    @Test
    void noOptions() throws IOException {
        Estate estate = replicate("", "HOME/other", "", "");
        assertSchemaAt(estate, "one_copy", "/example/url/EVENT/.schema/one.avsc");
        assertSchemaAt(estate, "two_copy", "/other/EVENT/.schema/two.avsc");
    }

    @Test
    void theExitCodeTellsOfOneTablesFailureAndEveryCommandWorks() throws IOException {
        Estate estate = Estate.in(folder);
        estate.plain("broken", "x");
        estate.daily("orders", "a", "b");
        Estate.write(estate.from + "/schemas/broken.avsc", "{");
        Path task = Files.writeString(folder.resolve("task.yaml"), estate.task(""));

        assertThat(crossdock(0, "connect", SOURCE.url())).contains("Hive metastore 4.0");
        assertThat(crossdock(0, "tables", task, estate.db + ".*")).contains(estate.db + ".orders");
        assertThat(crossdock(0, "show", task, estate.db + ".orders"))
                .contains("PARTITIONED BY", "\"name\" : \"Order\"", "dt=b");
        assertThat(crossdock(0, "show", task, estate.db + ".orders", "--partition", "dt=a"))
                .contains("\"name\" : \"Order\"");
        assertThat(crossdock(2, "check", task))
                .contains("/orders/EVENT/dt=a", "/orders/EVENT/.schema/orders.avsc", "1 table would fail");
        assertThat(crossdock(0, "status", task)).contains("has not started");
        assertThat(crossdock(1, "run", task)).contains("broken.avsc", "not a valid Avro schema");
        assertThat(estate.notes("orders")).containsExactly("a", "b");
        assertThat(crossdock(0, "status", task))
                .containsPattern("broken +failed")
                .containsPattern("orders +ready");

        Estate.write(estate.from + "/schemas/broken.avsc", Estate.SCHEMA);
        assertThat(crossdock(3, "verify", task)).contains("The table is missing from the target");
        assertThat(crossdock(0, "run", task)).contains("1 file copied");
        assertThat(crossdock(0, "export", task))
                .contains("location: " + estate.to)
                .doesNotContain("password");
        assertThat(crossdock(2, "cutover", task)).contains("replicated as files");
        crossdock(0, "reset", task);
        assertThat(crossdock(0, "status", task)).contains("has not started");
    }

    @Test
    void aKillInMidCopyIsSurvived() throws IOException {
        killAndResume(Estate.in(folder));
    }

    @Test
    void aKillInMidCopyIsSurvivedOnHdfsAndLeavesNoSnapshot() throws IOException {
        Estate estate = Estate.onHdfs();
        Estate.on(estate.from, (system, path) -> {
            system.mkdirs(path);
            ((DistributedFileSystem) system).allowSnapshot(path);
            return true;
        });
        killAndResume(estate);
        assertThat(Estate.names(estate.from + "/.snapshot")).isEmpty();
    }

    private void killAndResume(Estate estate) throws IOException {
        estate.create("big", any -> {});
        Random random = new Random(9);
        Consumer<String> fill = name -> {
            byte[] content = new byte[FILE_BYTES];
            random.nextBytes(content);
            Estate.write(estate.from + "/big/" + name, content);
        };
        IntStream.range(0, FILES).forEach(number -> fill.accept("part-" + number));
        String text = estate.task("target-hadoop: {properties: [dfs.replication=1, dfs.blocksize=262144]}");
        Path task = Files.writeString(folder.resolve("task.yaml"), text + "copy: {kb-per-second: 1500}");
        String home = estate.to + "/" + estate.db + "/big";
        long began = System.currentTimeMillis();
        Supplier<List<FileStatus>> copies = () -> Estate.names(home).stream()
                .flatMap(event -> Estate.statuses(home + "/" + event).stream())
                .toList();
        Predicate<FileStatus> whole = copy -> copy.getModificationTime() < began;

        Process first = Product.command("run", task)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("first.log").toFile())
                .start();
        try {
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(50))
                    .until(() -> !first.isAlive()
                            || copies.get().stream().filter(whole).count() >= 3
                                    && !copies.get().stream().allMatch(whole));
        } finally {
            first.destroyForcibly().onExit().join();
        }
        assertThat(estate.replicas())
                .as(Files.readString(folder.resolve("first.log")))
                .isEmpty();
        List<String> finished = copies.get().stream()
                .filter(whole)
                .map(copy -> copy.getPath().getName())
                .toList();
        assertThat(finished).hasSizeBetween(3, FILES - 1);
        String event = home + "/" + Estate.names(home).get(0);
        // A finished file changes in the source, another is deleted there, and an unfinished one has its full size and
        // the wrong content.
        fill.accept(finished.get(0));
        Estate.delete(estate.from + "/big/" + finished.get(1));
        Estate.write(event + "/part-9", new byte[FILE_BYTES]);
        Object kept = identity(event + "/" + finished.get(2));

        Files.writeString(task, text);
        crossdock(0, "run", task);
        assertThat(estate.replica("big").getSd().getLocation()).isEqualTo(event);
        assertThat(identity(event + "/" + finished.get(2))).isEqualTo(kept);
        assertThat(Estate.names(event))
                .filteredOn(name -> !name.equals(".schema"))
                .isEqualTo(Estate.names(estate.from + "/big"))
                .allMatch(name ->
                        Arrays.equals(Estate.bytes(event + "/" + name), Estate.bytes(estate.from + "/big/" + name)));
        crossdock(0, "verify", task);
    }

    @Test
    void aRunnerThatFrozeIsShutOutAndSpoilsNothingWhenItWakes() throws IOException {
        Estate estate = Estate.in(folder);
        String[] days = IntStream.range(10, 40).mapToObj(String::valueOf).toArray(String[]::new);
        estate.daily("orders", days);
        Path task = Files.writeString(folder.resolve("task.yaml"), estate.task(""));
        String home = estate.to + "/" + estate.db + "/orders";
        Path log = folder.resolve("frozen.log");
        Process frozen = Product.command("run", task, "--throttle", 1)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            await().atMost(Duration.ofMinutes(2)).until(() -> Estate.exists(home));
            Programs.run("bash", "-c", "kill -STOP " + frozen.pid());
            crossdock(0, "run", task);
            Supplier<List<Object>> files = () -> estate.folders("orders").values().stream()
                    .map(each -> identity(each + "/part-0.avro"))
                    .toList();
            List<Object> published = files.get();
            Programs.run("bash", "-c", "kill -CONT " + frozen.pid());

            assertThat(frozen.onExit())
                    .succeedsWithin(Duration.ofMinutes(2))
                    .extracting(Process::exitValue)
                    .isEqualTo(1);
            assertThat(log).content().contains("taken the task over");
            assertThat(files.get()).isEqualTo(published);
            assertThat(estate.notes("orders")).containsExactly(days);
        } finally {
            frozen.destroyForcibly();
        }
    }

    /** Changes if the file is written again. */
    private static Object identity(String file) {
        return Estate.on(
                file,
                (system, path) -> system.getFileStatus(path) instanceof HdfsFileStatus status
                        ? status.getFileId()
                        : Files.getAttribute(Path.of(path.toUri()), "unix:ctime"));
    }

    @Test
    void aMetastoreWithTlsIsReachedAndItsCertificateChecked() throws IOException {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        String store = folder.resolve("store.p12").toString();
        Programs.run(
                keytool,
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=metastore",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                store,
                "-storepass",
                "changeit");
        Programs.run(
                keytool,
                "-exportcert",
                "-rfc",
                "-keystore",
                store,
                "-storepass",
                "changeit",
                "-file",
                folder.resolve("ca.pem").toString());
        try (ThrowawayMetastore secure = ThrowawayMetastore.start(Map.of(
                "metastore.use.SSL",
                "true",
                "metastore.keystore.path",
                store,
                "metastore.keystore.password",
                "changeit"))) {
            Path task = folder.resolve("task.yaml");
            String text = Estate.in(folder).task("").replace(TARGET.url() + "\"", secure.url() + "\", TLS");
            assertThat(crossdock(
                            0, "connect", "--target", Files.writeString(task, text.replace("TLS", "tls-ca: ca.pem"))))
                    .contains("TLSv1");
            assertThat(crossdock(2, "connect", "--target", Files.writeString(task, text.replace("TLS", "tls: verify"))))
                    .contains("tls-ca");
            assertThat(crossdock(2, "connect", secure.url())).contains("Set tls to require");
        }
    }
}
