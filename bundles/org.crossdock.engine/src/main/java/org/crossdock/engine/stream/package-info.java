/** The stream: changes are read, folded into their net effect, and written as sets. */
@NullMarked
package org.crossdock.engine.stream;

import org.jspecify.annotations.NullMarked;
