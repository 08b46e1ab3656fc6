/** What every screen is built from: background work, widgets, colours, icons and stored records. */
@NullMarked
package org.crossdock.ui.kit;

import org.jspecify.annotations.NullMarked;
