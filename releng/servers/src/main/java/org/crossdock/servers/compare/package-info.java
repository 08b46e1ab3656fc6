/** Tells whether two databases hold the same values. It shares no code with the engine, so that it can judge it. */
@NullMarked
package org.crossdock.servers.compare;

import org.jspecify.annotations.NullMarked;
