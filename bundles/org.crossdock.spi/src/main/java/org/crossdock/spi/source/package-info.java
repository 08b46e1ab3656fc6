/** Reading a database: snapshots and the log of changes. */
@NullMarked
package org.crossdock.spi.source;

import org.jspecify.annotations.NullMarked;
