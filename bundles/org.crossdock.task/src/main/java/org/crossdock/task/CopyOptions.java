package org.crossdock.task;

import java.util.OptionalLong;

/**
 * How tables are copied.
 *
 * @param workers how many chunks are copied at once
 * @param chunkRows the rows in a chunk; chosen from the table's size when empty
 */
public record CopyOptions(int workers, OptionalLong chunkRows) {
    public static final CopyOptions DEFAULT = new CopyOptions(4, OptionalLong.empty());
}
