/** Works out what a task will do, and checks it, without writing. */
@NullMarked
package org.crossdock.engine.plan;

import org.jspecify.annotations.NullMarked;
