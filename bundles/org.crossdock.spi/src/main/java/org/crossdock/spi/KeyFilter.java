package org.crossdock.spi;

import java.util.List;

/**
 * What a task takes from a store of keys.
 *
 * @param include patterns in the store's own syntax; none for every key
 * @param ignoredCommands the names of those that the stream leaves out
 */
public record KeyFilter(List<String> include, List<String> exclude, List<String> ignoredCommands) {
    public static final KeyFilter NONE = new KeyFilter(List.of(), List.of(), List.of());
}
