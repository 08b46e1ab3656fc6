package org.crossdock.spi;

/** A password that does not show when printed. */
public record Secret(String reveal) {
    public static final Secret NONE = new Secret("");

    @Override
    public String toString() {
        return "(hidden)";
    }
}
