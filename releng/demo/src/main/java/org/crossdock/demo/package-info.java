/** The demo: a small shop that stays open while it is migrated. */
@NullMarked
package org.crossdock.demo;

import org.jspecify.annotations.NullMarked;
