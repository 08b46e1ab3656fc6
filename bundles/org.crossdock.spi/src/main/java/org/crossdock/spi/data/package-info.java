/** Rows as bytes. */
@NullMarked
package org.crossdock.spi.data;

import org.jspecify.annotations.NullMarked;
