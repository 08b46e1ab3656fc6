package org.crossdock.task;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.crossdock.spi.schema.TableName;

/** NAMESPACE.TABLE, where a star stands for any run of characters. */
public record TablePattern(String namespace, String name) {
    public boolean matches(TableName table) {
        return matchesNamespace(table.namespace()) && matches(name, table.name());
    }

    public boolean matchesNamespace(String candidate) {
        return matches(namespace, candidate);
    }

    private static boolean matches(String pattern, String text) {
        return Pattern.compile(
                        Arrays.stream(pattern.split("\\*", -1))
                                .map(Pattern::quote)
                                .collect(joining(".*")),
                        Pattern.DOTALL)
                .matcher(text)
                .matches();
    }

    @Override
    public String toString() {
        return namespace + "." + name;
    }
}
