/** The copy: chunks in parallel, then indexes. */
@NullMarked
package org.crossdock.engine.copy;

import org.jspecify.annotations.NullMarked;
