package org.crossdock.task;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.crossdock.spi.KeyFilter;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;

/**
 * A migration, as its file states it. What it says of a table holds only once it is narrowed by {@link #forSource}.
 *
 * @param checkOnly whether it may be checked, and not run
 * @param allowsUnmatched whether a pattern or a rule may match no table
 * @param conditionsZone the time zone that its conditions were written for, or "source" or "target" for that server's; empty for UTC
 */
public record Task(
        String name,
        Mode mode,
        List<SourceSpec> sources,
        ServerSpec target,
        RuleSet rules,
        CopyOptions copy,
        StreamOptions stream,
        RetryOptions retry,
        boolean checkOnly,
        boolean allowsUnmatched,
        Optional<String> conditionsZone,
        KeyFilter keys,
        Replicas replicas) {
    public Task(
            String name,
            Mode mode,
            List<SourceSpec> sources,
            ServerSpec target,
            TableFilter tables,
            List<Route> routes,
            List<ColumnRule> columns,
            CopyOptions copy) {
        this(
                name,
                mode,
                sources,
                target,
                new RuleSet(tables, routes, columns, List.of(), List.of()),
                copy,
                StreamOptions.DEFAULT,
                RetryOptions.DEFAULT,
                false,
                false,
                Optional.empty(),
                KeyFilter.NONE,
                Replicas.DEFAULT);
    }

    private Task with(
            List<SourceSpec> sources, RuleSet rules, CopyOptions copy, StreamOptions stream, Replicas replicas) {
        return new Task(
                name,
                mode,
                sources,
                target,
                rules,
                copy,
                stream,
                retry,
                checkOnly,
                allowsUnmatched,
                conditionsZone,
                keys,
                replicas);
    }

    public Task withRules(RuleSet other) {
        return with(sources, other, copy, stream, replicas);
    }

    public Task withReplicas(Replicas other) {
        return with(sources, rules, copy, stream, other);
    }

    /** Whether its tables move as files, and not as rows. */
    public boolean movesFiles() {
        return Replicas.areOn(target.address());
    }

    public Task withCopy(CopyOptions other) {
        return with(sources, rules, other, stream, replicas);
    }

    /** With the stream's options changed, those of each source too. */
    public Task withStream(UnaryOperator<StreamOptions> change) {
        return with(
                sources.stream().map(source -> source.withStream(change)).toList(),
                rules,
                copy,
                change.apply(stream),
                replicas);
    }

    /** The task as it holds for one source. The result cannot be narrowed to another. */
    public Task forSource(String id) {
        Optional<SourceSpec> source =
                sources.stream().filter(spec -> spec.id().equals(id)).findAny();
        return with(
                sources.stream()
                        .map(spec -> new SourceSpec(spec.id(), spec.server(), spec.replica(), spec.start()))
                        .toList(),
                source.map(SourceSpec::rules).orElse(RuleSet.NONE).before(rules).from(id),
                source.flatMap(SourceSpec::copy)
                        .map(own -> own.withTables(RuleSet.both(own.tables(), copy.tables())))
                        .orElse(copy),
                source.flatMap(SourceSpec::stream).orElse(stream),
                replicas);
    }

    /** With every pattern matching names in either case. */
    public Task ignoringCase() {
        return with(
                sources.stream().map(SourceSpec::ignoringCase).toList(),
                rules.ignoringCase(),
                copy.ignoringCase(),
                stream,
                replicas);
    }

    /** Fails with {@code BAD_TASK}. Unlike {@link #objectionToRunning}, it is nothing that a check reports. */
    public void refuseIfCheckOnly() {
        if (checkOnly) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            "Task " + name,
                            "It has check-only set, so it is not run.",
                            "Use check. To migrate, remove check-only, and see that mode and copy.existing say what you want.")
                    .exception();
        }
    }

    public Optional<Problem> objectionToRunning() {
        return mode != Mode.VERIFY
                ? Optional.empty()
                : Optional.of(new Problem(
                        Problem.Code.BAD_TASK,
                        "Task " + name,
                        "Its mode is verify, so it only compares.",
                        "Use verify. To copy, set mode to full, and see that copy.existing says what you want."));
    }

    public boolean ignoresCase() {
        return Stream.concat(Stream.of(rules), sources.stream().map(SourceSpec::rules))
                .flatMap(set -> set.tables().include().stream())
                .anyMatch(TablePattern::ignoreCase);
    }

    /** Every server that it logs in to. */
    public Stream<ServerSpec> servers() {
        Stream<ServerSpec> beating = Stream.concat(
                        Stream.of(stream), sources.stream().flatMap(source -> source.stream().stream()))
                .flatMap(options -> options.heartbeat().flatMap(StreamOptions.Heartbeat::server).stream());
        Stream<ServerSpec> read = sources.stream()
                .flatMap(source -> Stream.concat(Stream.of(source.server()), source.replica().stream()));
        return Stream.of(read, Stream.of(target), beating).flatMap(servers -> servers);
    }

    public TableFilter tables() {
        return rules.tables();
    }

    public List<Route> routes() {
        return rules.routes();
    }

    public List<ColumnRule> columns() {
        return rules.columns();
    }

    /** Where a table goes: by its route, or else under its own name. */
    public TableName route(TableName table) {
        return routeFor(table).map(route -> route.apply(table)).orElse(table);
    }

    /** The first rule for a column of a source table. */
    public Optional<ColumnRule> ruleFor(TableName table, String column) {
        return columns().stream()
                .filter(rule -> rule.column().equals(column) && rule.table().matches(table))
                .findFirst();
    }

    public Optional<Route> routeFor(TableName table) {
        return rules.routesFor(table).stream().findFirst();
    }
}
