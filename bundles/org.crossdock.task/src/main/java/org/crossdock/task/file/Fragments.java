package org.crossdock.task.file;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.crossdock.spi.KeyFilter;
import org.crossdock.spi.Tls;
import org.crossdock.spi.source.Start;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.Password;
import org.crossdock.task.RetryOptions;
import org.crossdock.task.Route;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.SshSpec;
import org.crossdock.task.StreamOptions;
import org.crossdock.task.Task;
import org.crossdock.task.file.Fragment.Keys;

/** The parts of a task as its file states them. Defaults are left out, and so is any password given as text. */
public final class Fragments {
    private Fragments() {}

    static Keys task(Task task) {
        Keys start = Keys.NONE
                .with("version", TaskKeys.VERSION)
                .with("name", task.name())
                .with("mode", TaskKeys.word(task.mode()))
                .with("check-only", unless(task.checkOnly(), false))
                .with("ignore-case", unless(task.ignoresCase(), false))
                .with("allow-unmatched", unless(task.allowsUnmatched(), false))
                .with("conditions-zone", task.conditionsZone())
                .with("sources", list(task.sources(), source -> tuned(source, task)))
                .with("target", server(task.target()));
        return RuleFragments.rules(start, task.rules())
                .with("keys", unless(keys(task.keys()), Keys.NONE))
                .with("hive", unless(HiveSection.write(task.replicas()), Keys.NONE))
                .with("copy", unless(copy(task.copy(), CopyOptions.DEFAULT), Keys.NONE))
                .with("stream", unless(stream(task.stream(), StreamOptions.DEFAULT), Keys.NONE))
                .with("retry", unless(retry(task.retry()), Keys.NONE));
    }

    private static Keys keys(KeyFilter keys) {
        return Keys.NONE
                .with("include", list(keys.include(), Fragment::of))
                .with("exclude", list(keys.exclude(), Fragment::of))
                .with("ignore-commands", list(keys.ignoredCommands(), Fragment::of));
    }

    private static Keys tuned(SourceSpec source, Task task) {
        return source(source)
                .with("copy", source.copy().flatMap(own -> ofSource("copy", copy(own, task.copy()))))
                .with("stream", source.stream().flatMap(own -> ofSource("stream", stream(own, task.stream()))));
    }

    /** Those of a section's keys that a source may have. */
    private static Optional<Keys> ofSource(String section, Keys all) {
        KeyPath path = KeyPath.of("sources").key(section);
        return unless(
                new Keys(all.entries().stream()
                        .filter(entry -> TaskKeys.find(path.key(entry.getKey())).isPresent())
                        .toList()),
                Keys.NONE);
    }

    private static Keys copy(CopyOptions copy, CopyOptions usual) {
        return Keys.NONE
                .with("workers", unless(copy.workers(), usual.workers()))
                .with("content", unless(copy.content(), usual.content()).map(TaskKeys::word))
                .with("existing", unless(copy.existing(), usual.existing()).map(TaskKeys::word))
                .with(
                        "existing-indexes",
                        unless(copy.existingIndexes(), usual.existingIndexes()).map(TaskKeys::word))
                .with("chunk-rows", given(copy.chunking().rows()))
                .with("chunk-mb", given(copy.chunking().megabytes()))
                .with("chunks", given(copy.chunking().count()))
                .with("batch-kb", unless(copy.batchKilobytes(), usual.batchKilobytes()))
                .with("rows-per-second", unless(copy.limits().rows(), 0L))
                .with("kb-per-second", unless(copy.limits().kilobytes(), 0L))
                .with("batches-per-second", unless(copy.limits().batches(), 0L))
                .with("bulk", unless(copy.bulk(), usual.bulk()))
                .with("require-read-only", unless(copy.requireReadOnly(), usual.requireReadOnly()))
                .with("keyless-row-limit", given(copy.keylessRowLimit()))
                .with(
                        "tables",
                        list(
                                copy.tables(),
                                rule -> Keys.NONE
                                        .with("table", rule.table().toString())
                                        .with("where", rule.where())
                                        .with("scan-column", rule.column())));
    }

    private static Keys stream(StreamOptions stream, StreamOptions usual) {
        return Keys.NONE
                .with(
                        "schema-changes",
                        unless(stream.schemaChanges(), StreamOptions.SchemaPolicy.usual(stream.twoWay()))
                                .map(TaskKeys::word))
                .with(
                        "shard-mode",
                        unless(stream.shardMode(), usual.shardMode()).map(TaskKeys::word))
                .with("writers", unless(stream.writers(), usual.writers()))
                .with("transactional", unless(stream.transactional(), usual.transactional()))
                .with("batch-rows", unless(stream.batchRows(), usual.batchRows()))
                .with("buffer-mb", given(stream.bufferMegabytes()))
                .with(
                        "checkpoint-interval",
                        unless(stream.checkpointInterval(), usual.checkpointInterval())
                                .map(Duration::toSeconds))
                .with("two-way", unless(stream.twoWay(), usual.twoWay()))
                .with("past-fence", unless(stream.pastFence(), usual.pastFence()))
                .with("check", unless(stream.check(), usual.check()))
                .with(
                        "heartbeat",
                        stream.heartbeat()
                                .map(heartbeat -> Keys.NONE
                                        .with(
                                                "interval",
                                                Long.toString(
                                                        heartbeat.interval().toSeconds()))
                                        .with("annotation", unless(heartbeat.annotation(), ""))
                                        .with("server", heartbeat.server().map(Fragments::server))));
    }

    private static Keys retry(RetryOptions retry) {
        return Keys.NONE
                .with("attempts", retry.attempts().stream().boxed().findAny())
                .with(
                        "longest-delay",
                        unless(retry.longestDelay(), RetryOptions.DEFAULT.longestDelay())
                                .map(Duration::toSeconds))
                .with("timeout", unless(retry.timeout(), Duration.ZERO).map(Duration::toSeconds))
                .with(
                        "lease",
                        unless(retry.lease(), RetryOptions.DEFAULT.lease()).map(Duration::toSeconds))
                .with(
                        "stall",
                        unless(retry.stall(), RetryOptions.DEFAULT.stall()).map(Duration::toSeconds));
    }

    static Optional<Long> given(OptionalLong number) {
        return number.stream().boxed().findAny();
    }

    public static Keys source(SourceSpec source) {
        return RuleFragments.rules(
                server(Keys.NONE.with("id", source.id()), source.server())
                        .with("replica", source.replica().map(Fragments::server))
                        .with("start", source.start().map(Fragments::start)),
                source.rules());
    }

    private static Keys start(Start start) {
        if (start instanceof Start.Slot slot) {
            return Keys.NONE
                    .with("slot", slot.slot())
                    .with("publication", slot.publication())
                    .with("lsn", slot.lsn())
                    .with("optional", unless(slot.optional(), false));
        }
        if (start instanceof Start.Timestamp timestamp) {
            return Keys.NONE.with("timestamp", timestamp.time());
        }
        if (start instanceof Start.Token token) {
            return Keys.NONE.with("resume-token", token.token());
        }
        return start instanceof Start.Offset offset
                ? Keys.NONE.with("binlog", offset.place())
                : Keys.NONE.with("gtids", ((Start.Gtids) start).set());
    }

    public static Keys server(ServerSpec server) {
        return server(Keys.NONE, server);
    }

    public static Keys ssh(SshSpec ssh) {
        return Keys.NONE
                .with("host", ssh.host())
                .with("port", unless(ssh.port(), 22))
                .with("user", ssh.user())
                .with("key", ssh.key())
                .with("password", reference(ssh.password()))
                .with("known-hosts", ssh.knownHosts());
    }

    public static Keys route(Route route) {
        return Keys.NONE
                .with("from", route.from().toString())
                .with("to", route.to().toString())
                .with("first", unless(route.first(), false));
    }

    public static Keys columnRule(ColumnRule rule) {
        boolean changes = rule.rename().isPresent()
                || rule.type().isPresent()
                || rule.value().isPresent()
                || rule.field().isPresent();
        Keys keys = Keys.NONE
                .with("table", rule.table().toString())
                .with("column", rule.column())
                .with("rename", rule.rename())
                .with("type", rule.type())
                .with("drop", Optional.of(rule.drop()).filter(drop -> drop || !changes));
        Keys read = rule.field()
                .map(field -> keys.with("field", field.path()).with("as", TaskKeys.word(field.type())))
                .orElse(keys);
        return rule.value().map(value -> RuleFragments.value(read, value)).orElse(read);
    }

    private static Keys server(Keys start, ServerSpec server) {
        return start.with("url", server.address().toString())
                .with("password", reference(server.password()))
                .with("tls", unless(server.tls().mode(), Tls.DEFAULT.mode()).map(TaskKeys::word))
                .with("tls-ca", server.tls().authority())
                .with("ssh", server.ssh().map(Fragments::ssh));
    }

    static Optional<String> reference(Password password) {
        if (password instanceof Password.Environment environment) {
            return Optional.of("${env:" + environment.variable() + "}");
        }
        return password instanceof Password.File file ? Optional.of("${file:" + file.path() + "}") : Optional.empty();
    }

    static <T> Optional<Fragment> list(List<T> items, Function<T, Fragment> item) {
        return items.isEmpty()
                ? Optional.empty()
                : Optional.of(new Fragment.Items(items.stream().map(item).toList()));
    }

    static <T> Optional<T> unless(T value, T usual) {
        return value.equals(usual) ? Optional.empty() : Optional.of(value);
    }
}
