package org.crossdock.spi;

/** All that is needed to log in to a server. */
public record Endpoint(Address address, Secret password, Tls tls) {}
