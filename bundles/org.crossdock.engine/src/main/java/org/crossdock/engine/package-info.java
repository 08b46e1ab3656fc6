/** What the workbench and the command line call. */
@NullMarked
package org.crossdock.engine;

import org.jspecify.annotations.NullMarked;
