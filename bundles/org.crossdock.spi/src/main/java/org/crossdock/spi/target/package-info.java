/** Writing a database: its schema, its rows, and the task's state beside them. */
@NullMarked
package org.crossdock.spi.target;

import org.jspecify.annotations.NullMarked;
