package org.crossdock.spi;

/**
 * Tells databases apart, whatever address reached them.
 *
 * @param lineage equal where a log position means the same, as on a promoted PostgreSQL standby
 * @param instance equal only for the very same running database
 */
public record ServerIdentity(String lineage, String instance) {}
