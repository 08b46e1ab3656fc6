/** Throwaway database servers on loopback, for the demo, the tests and the benchmarks. */
@NullMarked
package org.crossdock.servers;

import org.jspecify.annotations.NullMarked;
