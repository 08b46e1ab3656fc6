package org.crossdock.connector.jdbc;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.TableName;

/** Finds the tables that code seems to use, without understanding it. */
public final class Mentions {
    private static final String NAME = "(`[^`]++`|\"[^\"]++\"|[\\p{L}\\p{N}_$]++)";
    private static final Pattern USE = Pattern.compile("(?i)\\b(?:from|join|into|update|table|truncate|only)[\\s(]++(?="
            + NAME + "(?:\\s*+\\.\\s*+" + NAME + ")?)");

    private Mentions() {}

    /**
     * Those of the relations that the code names.
     *
     * @param home the namespace of a name that is given none
     * @param folded what the server makes of a name that is not quoted
     */
    public static Set<SchemaObject.Id> in(
            String code, String home, Map<TableName, SchemaObject.Id> relations, UnaryOperator<String> folded) {
        UnaryOperator<String> bare =
                name -> name.matches("(?s)[`\"].*") ? name.substring(1, name.length() - 1) : folded.apply(name);
        return USE.matcher(code)
                .results()
                .map(use -> use.group(2) == null
                        ? new TableName(home, bare.apply(use.group(1)))
                        : new TableName(bare.apply(use.group(1)), bare.apply(use.group(2))))
                .flatMap(name -> Stream.ofNullable(relations.get(name)))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
