package org.crossdock.connector.mysql;

import org.crossdock.spi.data.Bytes;

/** Puts a column's bytes into a row, text as UTF-8. */
@FunctionalInterface
interface TextDecoder {
    void put(Bytes row, byte[] bytes, int from, int length);
}
