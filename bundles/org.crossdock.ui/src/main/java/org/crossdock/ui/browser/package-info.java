/** The tree of servers and tables, and the editor that shows a table. */
@NullMarked
package org.crossdock.ui.browser;

import org.jspecify.annotations.NullMarked;
