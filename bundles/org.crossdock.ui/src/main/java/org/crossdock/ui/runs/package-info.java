/** Runs of tasks: their jobs, their monitor and their history. */
@NullMarked
package org.crossdock.ui.runs;

import org.jspecify.annotations.NullMarked;
