/** The task file: reading, checking, writing and editing it. */
@NullMarked
package org.crossdock.task.file;

import org.jspecify.annotations.NullMarked;
