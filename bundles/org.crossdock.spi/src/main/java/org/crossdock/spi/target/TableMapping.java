package org.crossdock.spi.target;

import org.crossdock.spi.schema.Table;

/**
 * A source table and the table that receives it. Their stored columns have the same names in the same order.
 *
 * @param adopted whether the target table was there before the task, so that its schema is left alone
 */
public record TableMapping(Table source, Table target, boolean adopted) {}
