package org.crossdock.spi.source;

import java.util.List;
import java.util.function.Predicate;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;

/**
 * The changes that one task follows on one source.
 *
 * @param name lower-case letters, digits and underscores; names what the source keeps for the task
 * @param selected whether the task would take a table of that name, for those created later
 */
public record Subscription(String name, List<Table> tables, Predicate<TableName> selected) {}
