package org.crossdock.ui.browser;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.task.Replicas;
import org.crossdock.task.ServerSpec;
import org.crossdock.ui.connections.Connection;
import org.crossdock.ui.kit.Icon;

/** What the table tree shows: lazy, filtered, and with long lists folded into ranges. */
public final class TreeModel {
    static final int MOST_CHILDREN = 100;

    private final Function<ServerSpec, Listing> listings;
    private String filter = "";

    TreeModel(Function<ServerSpec, Listing> listings) {
        this.listings = listings;
    }

    void setFilter(String text) {
        filter = text.strip().toLowerCase(Locale.ROOT);
    }

    boolean isFiltered() {
        return !filter.isEmpty();
    }

    public List<Node> children(Node parent) {
        Connection connection = parent.connection();
        Listing listing = listings.apply(connection.server());
        if (parent instanceof Node.Server) {
            return shown(
                    parent,
                    listing.namespaces(),
                    names -> names.stream()
                            .filter(name -> holdsMatch(listing, name))
                            .map(name -> new Node.Namespace(connection, name)));
        }
        if (parent instanceof Node.Namespace) {
            return shown(
                    parent,
                    listing.tables(parent.label()),
                    tables -> tables.stream().filter(this::matches).map(table -> new Node.Leaf(connection, table)));
        }
        return parent instanceof Node.Range range ? range.members() : List.of();
    }

    /** The tables under a node that have been read and that pass the filter. */
    public List<TableSummary> tables(Node top) {
        return Node.unfold(List.of(top))
                .flatMap(node -> {
                    if (node instanceof Node.Namespace) {
                        return listings.apply(node.connection().server()).peek(node.label()).orElse(List.of()).stream()
                                .filter(this::matches);
                    }
                    return node instanceof Node.Leaf leaf ? Stream.of(leaf.table()) : Stream.empty();
                })
                .toList();
    }

    /** What a node stands for as it is shown: under a filter, a namespace is only its matching tables. */
    public List<Node> meant(Node node) {
        boolean partial = node instanceof Node.Namespace && isFiltered();
        if (node instanceof Node.Server || node instanceof Node.Range || partial) {
            return children(node).stream()
                    .flatMap(child -> meant(child).stream())
                    .toList();
        }
        return node instanceof Node.Note ? List.of() : List.of(node);
    }

    String rows(Node node) {
        return total(node, TableSummary::rows, Amounts::rough);
    }

    String size(Node node) {
        return total(node, TableSummary::bytes, Amounts::bytes);
    }

    private String total(Node node, ToLongFunction<TableSummary> amount, Function<Double, String> unit) {
        List<TableSummary> tables = tables(node);
        long total = tables.stream().mapToLong(amount).sum();
        // A metastore knows the size of only some tables.
        return tables.isEmpty()
                        || total == 0
                                && Replicas.areOn(node.connection().server().address())
                ? ""
                : unit.apply((double) total);
    }

    private boolean holdsMatch(Listing listing, String namespace) {
        return !isFiltered()
                || listing.tables(namespace)
                        .value()
                        .map(tables -> tables.stream().anyMatch(this::matches))
                        .orElse(true);
    }

    private boolean matches(TableSummary table) {
        return !isFiltered() || table.name().toString().toLowerCase(Locale.ROOT).contains(filter);
    }

    private <T> List<Node> shown(Node parent, Loading<T> loading, Function<T, Stream<Node>> nodes) {
        if (!loading.problems().isEmpty()) {
            return List.of(new Node.Note(parent, loading.problems().get(0).cause(), Icon.ERROR, loading.problems()));
        }
        if (loading.value().isEmpty()) {
            return List.of(new Node.Note(parent, "Reading…", Icon.REFRESH, List.of()));
        }
        List<Node> found = nodes.apply(loading.value().get()).toList();
        return found.isEmpty()
                ? List.of(new Node.Note(parent, isFiltered() ? "No match" : "No tables", Icon.INFO, List.of()))
                : fold(found);
    }

    static List<Node> fold(List<Node> nodes) {
        if (nodes.size() <= MOST_CHILDREN) {
            return nodes;
        }
        List<Node> ranges = new ArrayList<>();
        for (int from = 0; from < nodes.size(); from += MOST_CHILDREN) {
            ranges.add(new Node.Range(
                    nodes.get(from).connection(), nodes.subList(from, Math.min(from + MOST_CHILDREN, nodes.size()))));
        }
        return fold(ranges);
    }
}
