package org.crossdock.task.file;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.crossdock.spi.Tls;
import org.crossdock.spi.source.Start;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.Mode;
import org.crossdock.task.Password;
import org.crossdock.task.RetryOptions;
import org.crossdock.task.Route;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.SshSpec;
import org.crossdock.task.StreamOptions;
import org.crossdock.task.TableFilter;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;

/** Makes the records from a text that has passed {@link TaskCheck}. */
final class TaskReader {
    private final TaskText text;

    TaskReader(TaskText text) {
        this.text = text;
    }

    Task task() {
        return new Task(
                value(KeyPath.of("name")),
                constant(Mode.class, KeyPath.of("mode")),
                list(
                        "sources",
                        source -> new SourceSpec(
                                value(source.key("id")),
                                server(source),
                                Optional.of(source.key("replica"))
                                        .filter(text::has)
                                        .map(this::server),
                                start(source.key("start")))),
                server(KeyPath.of("target")),
                new TableFilter(list("tables.include", this::pattern), list("tables.exclude", this::pattern)),
                list("routes", route -> new Route(pattern(route.key("from")), pattern(route.key("to")))),
                list("columns", this::columnRule),
                copy(KeyPath.of("copy")),
                stream(KeyPath.of("stream")),
                new RetryOptions(
                        whole(KeyPath.of("retry.attempts")),
                        Duration.ofSeconds(whole(KeyPath.of("retry.longest-delay"))),
                        Duration.ofSeconds(given(KeyPath.of("retry.timeout")).orElse(0))));
    }

    private Optional<Start> start(KeyPath start) {
        Function<String, Optional<String>> given =
                key -> text.value(start.key(key)).map(String::strip);
        return given.apply("binlog")
                .<Start>map(Start.Offset::new)
                .or(() -> given.apply("gtids").map(Start.Gtids::new))
                .or(() -> given.apply("slot")
                        .map(slot ->
                                new Start.Slot(slot, given.apply("publication").orElseThrow(), given.apply("lsn"))));
    }

    private CopyOptions copy(KeyPath copy) {
        return new CopyOptions(
                whole(copy.key("workers")),
                new CopyOptions.Chunking(
                        given(copy.key("chunk-rows")), given(copy.key("chunk-mb")), given(copy.key("chunks"))),
                whole(copy.key("batch-kb")),
                new CopyOptions.Limits(
                        given(copy.key("rows-per-second")).orElse(0),
                        given(copy.key("kb-per-second")).orElse(0),
                        given(copy.key("batches-per-second")).orElse(0)),
                constant(CopyOptions.Content.class, copy.key("content")),
                constant(CopyOptions.Existing.class, copy.key("existing")),
                constant(CopyOptions.ExistingIndexes.class, copy.key("existing-indexes")),
                flag(copy.key("bulk")),
                flag(copy.key("require-read-only")),
                given(copy.key("keyless-row-limit")),
                list(
                        "copy.tables",
                        rule -> new CopyOptions.ScanRule(
                                pattern(rule.key("table")),
                                text.value(rule.key("where")),
                                text.value(rule.key("scan-column")))));
    }

    private StreamOptions stream(KeyPath stream) {
        boolean twoWay = flag(stream.key("two-way"));
        KeyPath policy = stream.key("schema-changes");
        return new StreamOptions(
                text.has(policy)
                        ? constant(StreamOptions.SchemaPolicy.class, policy)
                        : StreamOptions.SchemaPolicy.usual(twoWay),
                constant(StreamOptions.ShardMode.class, stream.key("shard-mode")),
                whole(stream.key("writers")),
                flag(stream.key("transactional")),
                whole(stream.key("batch-rows")),
                given(stream.key("buffer-mb")),
                Duration.ofSeconds(whole(stream.key("checkpoint-interval"))),
                twoWay,
                flag(stream.key("check")),
                flag(stream.key("past-fence")),
                Optional.of(stream.key("heartbeat")).filter(text::has).map(this::heartbeat));
    }

    private StreamOptions.Heartbeat heartbeat(KeyPath heartbeat) {
        return new StreamOptions.Heartbeat(
                Duration.ofSeconds(whole(heartbeat.key("interval"))),
                text.value(heartbeat.key("annotation")).orElse(""),
                Optional.of(heartbeat.key("server")).filter(text::has).map(this::server));
    }

    private OptionalLong given(KeyPath path) {
        return text.value(path).stream().mapToLong(Values::digits).findAny();
    }

    private boolean flag(KeyPath path) {
        return Values.asFlag(value(path)).orElseThrow();
    }

    private ServerSpec server(KeyPath server) {
        return new ServerSpec(
                Urls.parse(value(server.key("url"))),
                password(server),
                new Tls(constant(Tls.Mode.class, server.key("tls")), file(server.key("tls-ca"))),
                Optional.of(server.key("ssh")).filter(text::has).map(this::ssh));
    }

    private SshSpec ssh(KeyPath ssh) {
        return new SshSpec(
                value(ssh.key("host")),
                whole(ssh.key("port")),
                value(ssh.key("user")),
                file(ssh.key("key")),
                password(ssh),
                file(ssh.key("known-hosts")));
    }

    private ColumnRule columnRule(KeyPath rule) {
        return new ColumnRule(
                pattern(rule.key("table")),
                value(rule.key("column")),
                flag(rule.key("drop")),
                text.value(rule.key("rename")),
                text.value(rule.key("type")));
    }

    private <T> List<T> list(String path, Function<KeyPath, T> item) {
        return text.items(KeyPath.of(path)).stream().map(item).toList();
    }

    private Password password(KeyPath owner) {
        return Values.password(text.value(owner.key("password")).orElse(""), text.origin());
    }

    private Optional<Path> file(KeyPath path) {
        return text.value(path).map(name -> Values.file(name, text.origin()));
    }

    private TablePattern pattern(KeyPath path) {
        return TablePattern.parse(value(path));
    }

    private int whole(KeyPath path) {
        return Math.toIntExact(Values.digits(value(path)));
    }

    private <E extends Enum<E>> E constant(Class<E> type, KeyPath path) {
        return Enum.valueOf(type, value(path).strip().toUpperCase(Locale.ROOT));
    }

    private String value(KeyPath path) {
        return text.value(path)
                .or(() -> TaskKeys.find(path).flatMap(Key::fallback))
                .orElseThrow();
    }
}
