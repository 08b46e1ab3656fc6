/** PostgreSQL as a source and as a target. */
@NullMarked
package org.crossdock.connector.postgres;

import org.jspecify.annotations.NullMarked;
