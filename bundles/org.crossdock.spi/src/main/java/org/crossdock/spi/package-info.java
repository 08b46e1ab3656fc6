/** What a connector implements, and the errors that every part reports. */
@NullMarked
package org.crossdock.spi;

import org.jspecify.annotations.NullMarked;
