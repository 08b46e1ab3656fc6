/** Saved connections and their passwords. */
@NullMarked
package org.crossdock.ui.connections;

import org.jspecify.annotations.NullMarked;
