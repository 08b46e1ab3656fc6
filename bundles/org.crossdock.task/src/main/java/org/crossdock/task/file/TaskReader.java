package org.crossdock.task.file;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.crossdock.spi.KeyFilter;
import org.crossdock.spi.Secret;
import org.crossdock.spi.Tls;
import org.crossdock.spi.source.Start;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.Mode;
import org.crossdock.task.Password;
import org.crossdock.task.Replicas;
import org.crossdock.task.RetryOptions;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.SshSpec;
import org.crossdock.task.StreamOptions;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;

/** Makes the records from a text that has passed {@link TaskCheck}. */
final class TaskReader {
    private final TaskText text;
    private final Map<String, Secret> variables;

    TaskReader(TaskText text, Map<String, Secret> variables) {
        this.text = text;
        this.variables = variables;
    }

    Task task() {
        Task task = asWritten();
        return flag(KeyPath.of("ignore-case")) ? task.ignoringCase() : task;
    }

    private Task asWritten() {
        return new Task(
                value(KeyPath.of("name")),
                mode(),
                list(KeyPath.of("sources"), this::source),
                server(KeyPath.of("target")),
                new RuleReader(text, this).rules(KeyPath.ROOT),
                copy(KeyPath.of("copy")),
                stream(KeyPath.of("stream")),
                new RetryOptions(
                        given(KeyPath.of("retry.attempts")).stream()
                                .mapToInt(Math::toIntExact)
                                .findAny(),
                        Duration.ofSeconds(whole(KeyPath.of("retry.longest-delay"))),
                        Duration.ofSeconds(given(KeyPath.of("retry.timeout")).orElse(0)),
                        Duration.ofSeconds(whole(KeyPath.of("retry.lease"))),
                        Duration.ofSeconds(whole(KeyPath.of("retry.stall")))),
                flag(KeyPath.of("check-only")),
                flag(KeyPath.of("allow-unmatched")),
                text.value(KeyPath.of("conditions-zone")),
                new KeyFilter(
                        list(KeyPath.of("keys.include"), this::value),
                        list(KeyPath.of("keys.exclude"), this::value),
                        list(KeyPath.of("keys.ignore-commands"), this::value)),
                new HiveSection(text, this).read());
    }

    private Mode mode() {
        KeyPath mode = KeyPath.of("mode");
        return !text.has(mode) && Replicas.areOn(server(KeyPath.of("target")).address())
                ? Mode.FULL
                : constant(Mode.class, mode);
    }

    private SourceSpec source(KeyPath source) {
        return new SourceSpec(
                value(source.key("id")),
                server(source),
                Optional.of(source.key("replica")).filter(text::has).map(this::server),
                start(source.key("start")),
                new RuleReader(text, this).rules(source),
                Optional.of(source.key("copy")).filter(text::has).map(this::copy),
                Optional.of(source.key("stream")).filter(text::has).map(this::stream));
    }

    /** A section of the task or of a source, which has the task's key wherever it lacks its own. */
    private record Options(TaskText text, KeyPath own) {
        KeyPath key(String name) {
            return text.has(own.key(name)) ? own.key(name) : inherited().key(name);
        }

        KeyPath inherited() {
            return new KeyPath(List.of(own.last()));
        }
    }

    private Optional<Start> start(KeyPath start) {
        Function<String, Optional<String>> given =
                key -> text.value(start.key(key)).map(String::strip);
        return given.apply("binlog")
                .<Start>map(Start.Offset::new)
                .or(() -> given.apply("gtids").map(Start.Gtids::new))
                .or(() -> given.apply("timestamp").map(Start.Timestamp::new))
                .or(() -> given.apply("resume-token").map(Start.Token::new))
                .or(() -> given.apply("slot")
                        .map(slot -> new Start.Slot(
                                slot,
                                given.apply("publication").orElseThrow(),
                                given.apply("lsn"),
                                flag(start.key("optional")))));
    }

    private CopyOptions copy(KeyPath section) {
        Options copy = new Options(text, section);
        KeyPath sizes =
                TaskKeys.CHUNK_SIZES.stream().map(section::key).anyMatch(text::has) ? section : copy.inherited();
        return new CopyOptions(
                whole(copy.key("workers")),
                new CopyOptions.Chunking(
                        given(sizes.key("chunk-rows")), given(sizes.key("chunk-mb")), given(sizes.key("chunks"))),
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
                        section.key("tables"),
                        rule -> new CopyOptions.ScanRule(
                                pattern(rule.key("table")),
                                text.value(rule.key("where")),
                                text.value(rule.key("scan-column")))));
    }

    private StreamOptions stream(KeyPath section) {
        Options stream = new Options(text, section);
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

    OptionalLong given(KeyPath path) {
        return text.value(path).stream().mapToLong(Values::digits).findAny();
    }

    boolean flag(KeyPath path) {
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

    <T> List<T> list(KeyPath path, Function<KeyPath, T> item) {
        return text.items(path).stream().map(item).toList();
    }

    private Password password(KeyPath owner) {
        Password password = Values.password(text.value(owner.key("password")).orElse(""), text.origin());
        return password instanceof Password.Environment named && variables.containsKey(named.variable())
                ? new Password.Literal(variables.get(named.variable()))
                : password;
    }

    private Optional<Path> file(KeyPath path) {
        return text.value(path).map(name -> Values.file(name, text.origin()));
    }

    TablePattern pattern(KeyPath path) {
        return TablePattern.parse(value(path));
    }

    private int whole(KeyPath path) {
        return Math.toIntExact(Values.digits(value(path)));
    }

    <E extends Enum<E>> E constant(Class<E> type, KeyPath path) {
        return Enum.valueOf(type, value(path).strip().toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    String value(KeyPath path) {
        return text.value(path)
                .or(() -> TaskKeys.find(path).flatMap(Key::fallback))
                .orElseThrow();
    }
}
