/** The task editor, the lists of tasks and of their problems, import and export. */
@NullMarked
package org.crossdock.ui.tasks;

import org.jspecify.annotations.NullMarked;
