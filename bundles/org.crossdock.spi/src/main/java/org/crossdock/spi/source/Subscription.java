package org.crossdock.spi.source;

import java.util.List;
import org.crossdock.spi.schema.Table;

/**
 * The changes that one task follows on one source.
 *
 * @param name lower-case letters, digits and underscores; names what the source keeps for the task
 */
public record Subscription(String name, List<Table> tables) {}
