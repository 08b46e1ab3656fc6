package org.crossdock.spi.source;

/** A place between two transactions of a source's log, as its server writes it. */
public record Position(String text) {
    @Override
    public String toString() {
        return text;
    }
}
