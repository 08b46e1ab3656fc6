/** The one snapshot of progress that every view renders. */
@NullMarked
package org.crossdock.engine.progress;

import org.jspecify.annotations.NullMarked;
