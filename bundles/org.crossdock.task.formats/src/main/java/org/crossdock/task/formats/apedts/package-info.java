/** The task files of ape-dts. */
@NullMarked
package org.crossdock.task.formats.apedts;

import org.jspecify.annotations.NullMarked;
