/** The command line. It runs on a flat class path, without OSGi. */
@NullMarked
package org.crossdock.cli;

import org.jspecify.annotations.NullMarked;
