/** The inline check, which reads back in the background what a stream has written. */
@NullMarked
package org.crossdock.engine.inline;

import org.jspecify.annotations.NullMarked;
