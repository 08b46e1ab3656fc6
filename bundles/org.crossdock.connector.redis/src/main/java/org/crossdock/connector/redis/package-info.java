/** Redis as source and as target. Each of its databases is a table named keys. */
@NullMarked
package org.crossdock.connector.redis;

import org.jspecify.annotations.NullMarked;
