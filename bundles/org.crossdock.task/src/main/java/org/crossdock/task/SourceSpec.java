package org.crossdock.task;

/** A source, under the id by which its progress is stored. */
public record SourceSpec(String id, ServerSpec server) {}
