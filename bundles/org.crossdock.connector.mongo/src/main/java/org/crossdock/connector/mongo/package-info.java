/** MongoDB as source and as target. A collection is a table of two columns: _id, and the whole document. */
@NullMarked
package org.crossdock.connector.mongo;

import org.jspecify.annotations.NullMarked;
