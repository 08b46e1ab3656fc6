package org.crossdock.databases.values;

import java.util.List;
import java.util.stream.Stream;
import org.crossdock.databases.rig.Direction;

/**
 * A type, with values as SQL at both ends of its range and wherever else it is awkward.
 *
 * @param keyable whether the values can make up a primary key
 * @param ownEngineOnly values that the other engine cannot hold
 */
record Sample(String type, boolean keyable, List<String> values, List<String> ownEngineOnly) {
    static Sample key(String type, String... values) {
        return new Sample(type, true, List.of(values), List.of());
    }

    static Sample plain(String type, String... values) {
        return new Sample(type, false, List.of(values), List.of());
    }

    Sample andAtHome(String... more) {
        return new Sample(type, keyable, values, List.of(more));
    }

    List<String> valuesFor(Direction direction) {
        return direction.crosses()
                ? values
                : Stream.concat(values.stream(), ownEngineOnly.stream()).toList();
    }
}
