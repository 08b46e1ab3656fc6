/** The wizard that makes a new task. */
@NullMarked
package org.crossdock.ui.tasks.wizard;

import org.jspecify.annotations.NullMarked;
