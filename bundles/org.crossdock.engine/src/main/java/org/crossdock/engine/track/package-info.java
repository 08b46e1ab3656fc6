/** Counts what a run does, and lets the user steer it. */
@NullMarked
package org.crossdock.engine.track;

import org.jspecify.annotations.NullMarked;
