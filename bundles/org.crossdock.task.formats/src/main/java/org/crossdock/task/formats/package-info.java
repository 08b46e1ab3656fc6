/** Reads the task files of other tools as tasks of ours. */
@NullMarked
package org.crossdock.task.formats;

import org.jspecify.annotations.NullMarked;
