package org.crossdock.engine.files;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.crossdock.spi.files.Definition;
import org.crossdock.spi.files.Location;
import org.crossdock.spi.files.StoredFile;

/**
 * A source table's own definition or one of its partitions, with all that a replica is made from.
 *
 * @param folder where its files are; none for a view, or for a partitioned table itself
 * @param readFrom that folder, or its snapshot
 * @param files none unless the job copies them
 * @param fingerprint changes whenever its replica would
 */
record Part(
        Definition definition,
        Optional<Location> folder,
        Optional<Location> readFrom,
        List<StoredFile> files,
        Optional<Schema> schema,
        SortedMap<String, String> shape,
        String fingerprint) {
    /** Where copies of schemas go beside data. Readers pass over a name that starts with a dot. */
    static final String SCHEMAS = ".schema";

    record Schema(Location location, byte[] content, String digest) {}

    /** Empty for the table. */
    String name() {
        return definition.partition();
    }

    String label() {
        return name().isEmpty() ? "The table" : "Partition " + name();
    }

    /** The aspects in which a replica departs from it. */
    List<String> departures(Definition replica) {
        Map<String, String> theirs = replica.shape(Map.of());
        return Stream.concat(shape.keySet().stream(), theirs.keySet().stream())
                .distinct()
                .filter(aspect -> !Objects.equals(shape.get(aspect), theirs.get(aspect)))
                .toList();
    }
}
