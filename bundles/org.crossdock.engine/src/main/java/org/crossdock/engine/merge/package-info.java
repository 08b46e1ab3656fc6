/** Tables that several shards share. Their schema changes only between two attempts, when no source writes. */
@NullMarked
package org.crossdock.engine.merge;

import org.jspecify.annotations.NullMarked;
