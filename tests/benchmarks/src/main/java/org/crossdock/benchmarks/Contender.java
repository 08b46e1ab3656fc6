package org.crossdock.benchmarks;

import java.util.concurrent.Callable;

/** One way to do a benchmark's work. An attempt prepares, does the timed work, and fails unless the result is right. */
record Contender(String name, Callable<Measurement> attempt) {}
