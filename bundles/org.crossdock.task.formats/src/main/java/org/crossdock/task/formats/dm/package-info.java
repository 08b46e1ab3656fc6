/** The task and source files of PingCAP's DM. */
@NullMarked
package org.crossdock.task.formats.dm;

import org.jspecify.annotations.NullMarked;
