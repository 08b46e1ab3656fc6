/** What every phase of one source's run works with. */
@NullMarked
package org.crossdock.engine.lane;

import org.jspecify.annotations.NullMarked;
