/** What the connectors of SQL databases share. */
@NullMarked
package org.crossdock.connector.jdbc;

import org.jspecify.annotations.NullMarked;
