/** A task's state, as it is kept in the target. */
@NullMarked
package org.crossdock.engine.state;

import org.jspecify.annotations.NullMarked;
