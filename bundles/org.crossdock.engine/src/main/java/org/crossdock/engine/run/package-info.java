/** Runs tasks: locks, plans, takes each source through its phases, and tries again after an outage. */
@NullMarked
package org.crossdock.engine.run;

import org.jspecify.annotations.NullMarked;
