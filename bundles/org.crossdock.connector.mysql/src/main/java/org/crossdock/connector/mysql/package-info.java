/** MySQL and MariaDB as a source and as a target. */
@NullMarked
package org.crossdock.connector.mysql;

import org.jspecify.annotations.NullMarked;
