/** Opens a task's servers, through their tunnels. */
@NullMarked
package org.crossdock.engine.connect;

import org.jspecify.annotations.NullMarked;
