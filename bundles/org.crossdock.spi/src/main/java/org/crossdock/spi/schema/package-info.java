/** Tables, described in one model for every engine. */
@NullMarked
package org.crossdock.spi.schema;

import org.jspecify.annotations.NullMarked;
