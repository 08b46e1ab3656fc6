package org.crossdock.ui.tasks.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.task.Route;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.ui.browser.Listing;
import org.crossdock.ui.browser.Loading;

/**
 * Where each table that a task's patterns reach would go, and why.
 *
 * @param complete whether all the namespaces that matter have been read
 */
public record Routing(List<Routing.Row> rows, boolean complete, List<Problem> problems) {
    public static final Routing UNKNOWN = new Routing(List.of(), false, List.of());

    /** @param target empty for a table that is excluded */
    public record Row(
            String sourceId,
            TableSummary table,
            Optional<TableName> target,
            Optional<Route> route,
            String reason,
            Optional<Problem> conflict) {}

    /** Asks the listings for what is missing, so call it again when they change. */
    public static Routing of(Task task, Function<ServerSpec, Listing> listings) {
        List<Row> rows = new ArrayList<>();
        List<Loading<?>> reads = new ArrayList<>();
        for (SourceSpec source : task.sources()) {
            Task own = task.forSource(source.id());
            Listing listing = listings.apply(source.server());
            Loading<List<String>> namespaces = listing.namespaces();
            reads.add(namespaces);
            for (String namespace : namespaces.value().orElse(List.of())) {
                if (own.tables().reaches(namespace)) {
                    Loading<List<TableSummary>> tables = listing.tables(namespace);
                    reads.add(tables);
                    tables.value()
                            .orElse(List.of())
                            .forEach(table -> row(own, source.id(), table).ifPresent(rows::add));
                }
            }
        }
        return new Routing(
                List.copyOf(rows),
                reads.stream().allMatch(read -> read.value().isPresent()),
                reads.stream()
                        .flatMap(read -> read.problems().stream())
                        .distinct()
                        .toList());
    }

    /** Under the task of one source. Empty for a table that no pattern includes. */
    static Optional<Row> row(Task task, String sourceId, TableSummary table) {
        TableName name = table.name();
        return task.tables().includedBy(name).map(included -> {
            Optional<TablePattern> excluded = task.tables().excludedBy(name);
            if (excluded.isPresent()) {
                return new Row(
                        sourceId,
                        table,
                        Optional.empty(),
                        Optional.empty(),
                        "exclude " + excluded.get(),
                        Optional.empty());
            }
            Optional<Route> route = task.routeFor(name);
            return new Row(
                    sourceId,
                    table,
                    Optional.of(task.route(name)),
                    route,
                    route.map(rule -> "route " + rule).orElse("include " + included),
                    task.rules().conflict(name));
        });
    }

    public List<Row> taken() {
        return rows.stream().filter(row -> row.target().isPresent()).toList();
    }

    /** What could not be read, and the first table over which two routes conflict. */
    public List<Problem> obstacles() {
        return Stream.concat(
                        problems.stream(),
                        rows.stream().flatMap(row -> row.conflict().stream()).limit(1))
                .toList();
    }

    public String summary() {
        if (!complete) {
            return problems.isEmpty() ? "Reading the tables…" : "The tables could not all be read.";
        }
        List<Row> taken = taken();
        return sized(taken.stream().map(Row::table).toList())
                + merging(taken)
                + (taken.size() < rows.size() ? "; " + Amounts.exact(rows.size() - taken.size()) + " excluded" : "");
    }

    public static String sized(List<TableSummary> tables) {
        return Amounts.count(tables.size(), "table") + ", about "
                + Amounts.rough(tables.stream().mapToLong(TableSummary::rows).sum()) + " rows, "
                + Amounts.bytes(tables.stream().mapToLong(TableSummary::bytes).sum());
    }

    /** Says into how many tables these go, where some share one. */
    static String merging(List<Row> taken) {
        long targets = taken.stream().map(Row::target).distinct().count();
        return targets < taken.size() ? ", sharing " + Amounts.count(targets, "target") : "";
    }
}
