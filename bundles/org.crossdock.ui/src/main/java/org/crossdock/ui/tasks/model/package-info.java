/** What the task screens show and do, with no widgets. */
@NullMarked
package org.crossdock.ui.tasks.model;

import org.jspecify.annotations.NullMarked;
