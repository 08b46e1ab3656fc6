/** Times the built product beside its peers, on the same servers in the same run. */
@NullMarked
package org.crossdock.benchmarks;

import org.jspecify.annotations.NullMarked;
