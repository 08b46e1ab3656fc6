package org.crossdock.task;

import org.crossdock.spi.Address;
import org.crossdock.spi.Tls;

/** A server as a task names it. */
public record ServerSpec(Address address, Password password, Tls tls) {}
