package org.crossdock.engine.plan;

import java.util.List;
import org.crossdock.spi.Problem;

/**
 * What a task will do.
 *
 * @param problems what forbids doing it
 */
public record Plan(List<SourcePlan> sources, List<Problem> problems) {}
