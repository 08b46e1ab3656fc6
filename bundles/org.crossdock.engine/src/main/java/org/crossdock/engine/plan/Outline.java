package org.crossdock.engine.plan;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.target.Merging;

/** What the designs of two shards must have in common. Comments, the order of columns and the names of indexes and checks do not count. */
public record Outline(
        Map<String, List<Object>> columns, Set<List<Object>> indexes, Set<String> checks, List<String> key) {

    public static Outline of(Table design, Merging merging) {
        Map<String, List<Object>> columns = new LinkedHashMap<>();
        design.columns()
                .forEach(column -> columns.put(
                        column.name(),
                        List.of(
                                merging.refinement(column),
                                column.type(),
                                merging.collation(column, design),
                                column.nullable(),
                                column.filler() instanceof Filler.Serial ? new Filler.Serial() : column.filler())));
        return new Outline(
                columns,
                design.indexes().stream().map(Outline::of).collect(Collectors.toCollection(LinkedHashSet::new)),
                design.checks().stream().map(Outline::of).collect(Collectors.toCollection(LinkedHashSet::new)),
                design.key());
    }

    public static List<Object> of(Index index) {
        return List.of(
                index.columns(),
                index.kind(),
                index.parts(),
                index.portable()
                        ? ""
                        : index.definition().replaceFirst("[`\"]" + Pattern.quote(index.name()) + "[`\"]", ""));
    }

    public static String of(Check check) {
        return check.definition().replaceFirst("(?s)^CONSTRAINT .*? CHECK", "CHECK");
    }

    /** The first thing in which they differ, as a clause. */
    public Optional<String> difference(Outline other) {
        return Stream.of(
                        inOneOnly(columns.keySet(), other.columns.keySet())
                                .map(name -> "only one has the column " + name),
                        columns.keySet().stream()
                                .filter(name -> !Objects.equals(columns.get(name), other.columns.get(name)))
                                .map(name ->
                                        "the column " + name + " has another type, collation, default or nullability"),
                        inOneOnly(indexes, other.indexes).map(index -> "only one has such an index on " + index.get(0)),
                        inOneOnly(checks, other.checks).map(check -> "only one has " + check),
                        Stream.of("their keys are not the same").filter(any -> !key.equals(other.key)))
                .flatMap(clauses -> clauses)
                .findFirst();
    }

    private static <T> Stream<T> inOneOnly(Set<T> one, Set<T> other) {
        return Stream.concat(one.stream(), other.stream()).filter(item -> one.contains(item) != other.contains(item));
    }
}
