package org.crossdock.spi.source;

import java.util.Optional;
import org.crossdock.spi.schema.Table;

/**
 * A table as a copy reads it.
 *
 * @param filter a condition in the source's SQL, which {@link Source#checkScan} has passed
 * @param column what to cut chunks on, in place of the key
 */
public record Scan(Table table, Optional<String> filter, Optional<String> column) {
    public static Scan of(Table table) {
        return new Scan(table, Optional.empty(), Optional.empty());
    }
}
