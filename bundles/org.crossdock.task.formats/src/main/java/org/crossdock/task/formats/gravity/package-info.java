/** The pipelines of Gravity. */
@NullMarked
package org.crossdock.task.formats.gravity;

import org.jspecify.annotations.NullMarked;
