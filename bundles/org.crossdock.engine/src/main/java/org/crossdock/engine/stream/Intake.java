package org.crossdock.engine.stream;

import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.Position;

/** Takes the changes that a gate lets through, as a {@code ChangeSink} would. */
public interface Intake {
    void change(int table, Change change);

    void commit(Position position, long ageMillis);
}
