/** SSH tunnels to database servers. */
@NullMarked
package org.crossdock.tunnel;

import org.jspecify.annotations.NullMarked;
