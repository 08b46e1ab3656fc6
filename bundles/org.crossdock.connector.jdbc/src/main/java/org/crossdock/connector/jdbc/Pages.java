package org.crossdock.connector.jdbc;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.crossdock.spi.Browser;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.jspecify.annotations.Nullable;

/** Reads a page of a table for display. */
public final class Pages {
    public static final int SHOWN_CHARACTERS = 1000;

    private Pages() {}

    /**
     * Reads in the given order, and within it by key, so that pages do not overlap.
     *
     * @param shown the expression that gives a column as text
     */
    public static List<List<@Nullable String>> read(
            Session session,
            Dialect dialect,
            Table table,
            Function<Column, String> shown,
            Optional<Browser.Order> order,
            long offset,
            int limit) {
        StringJoiner sorting = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
        order.ifPresent(by -> sorting.add("t." + dialect.quote(by.column()) + (by.descending() ? " DESC" : "")));
        table.key().forEach(column -> sorting.add("t." + dialect.quote(column)));
        String columns = table.columns().stream()
                .map(column -> "LEFT(" + shown.apply(column) + ", " + (SHOWN_CHARACTERS + 1) + ")")
                .collect(joining(", "));
        return session.query(
                row -> {
                    List<@Nullable String> values = new ArrayList<>();
                    for (int i = 1; i <= table.columns().size(); i++) {
                        String text = row.getString(i);
                        values.add(
                                text != null && text.length() > SHOWN_CHARACTERS
                                        ? text.substring(0, SHOWN_CHARACTERS) + "…"
                                        : text);
                    }
                    return values;
                },
                "SELECT " + columns + " FROM " + dialect.quote(table.name()) + " t" + sorting + " LIMIT " + limit
                        + " OFFSET " + offset);
    }
}
