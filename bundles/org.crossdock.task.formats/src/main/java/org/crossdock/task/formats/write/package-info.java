/** A task of ours, as a translator puts it together. */
@NullMarked
package org.crossdock.task.formats.write;

import org.jspecify.annotations.NullMarked;
