/** Another tool's file as a tree of settings, each of which remembers what became of it. */
@NullMarked
package org.crossdock.task.formats.read;

import org.jspecify.annotations.NullMarked;
