package org.crossdock.spi.schema;

import java.util.Optional;

/**
 * A check constraint.
 *
 * @param definition its whole clause on its own engine
 * @param formula its condition, where that means the same on every engine
 */
public record Check(String name, String definition, Optional<Formula> formula) {}
