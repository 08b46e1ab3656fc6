/** Makes a change to the target's schema so that it survives a kill. */
@NullMarked
package org.crossdock.engine.edit;

import org.jspecify.annotations.NullMarked;
