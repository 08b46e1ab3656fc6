/** A source's way through the phases, and back to none. */
@NullMarked
package org.crossdock.engine.phase;

import org.jspecify.annotations.NullMarked;
