package org.crossdock.engine.merge;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.plan.Outline;
import org.crossdock.engine.plan.Shards;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.target.Merging;

/**
 * The design that takes the rows of all of a table's shards as they are now. So it widens with the first shard to change,
 * and narrows with the last. A released shard's rows must fit too, but no column or index waits for it.
 */
final class Union {
    private final Merging merging;
    private final Table before;
    private final List<String> conflicts = new ArrayList<>();
    private final Map<String, String> laterNames = new HashMap<>();
    private final List<Member> members;
    private final List<Member> awaited;
    private final Member leader;
    private final Table design;

    Union(Merging merging, Table before, List<Member> given) {
        this.merging = merging;
        this.before = before;
        List<Member> voters = voters(given);
        Member first = voters.get(0);
        Outline outline = first.outline(merging);
        awaited = voters.stream()
                .filter(voter -> !voter.outline(merging).equals(outline))
                .toList();
        for (Member voter : voters) {
            for (Column column : voter.design().columns()) {
                String place = voter.shard().place(column.name());
                if (!place.isEmpty()) {
                    laterNames.put(place, awaited.isEmpty() ? column.name() : place);
                }
                if (awaited.isEmpty()
                        && !place.isEmpty()
                        && !place.equals(first.shard().place(column.name()))) {
                    conflict(first, voter, "came by the column " + column.name() + " in different ways");
                }
            }
        }
        boolean alike =
                given.stream().allMatch(member -> member.outline(merging).equals(outline));
        members = given.stream()
                .map(member ->
                        member.moved(this::laterName, alike ? 0 : member.shard().steps()))
                .toList();
        leader = members.get(given.indexOf(first));
        members.stream()
                .filter(member -> !member.placedKey().equals(leader.placedKey()))
                .forEach(member -> conflict(leader, member, "have different keys"));
        design = conflicts.isEmpty() ? designed() : before;
    }

    /** The one that has made the most changes comes first. */
    private static List<Member> voters(List<Member> members) {
        boolean anyCounts = members.stream().anyMatch(member -> !member.shard().released());
        return members.stream()
                .filter(member -> !anyCounts || !member.shard().released())
                .sorted(Comparator.comparingInt(member -> -member.shard().steps()))
                .toList();
    }

    Table design() {
        return design;
    }

    /** With their columns in their places in the design. */
    List<Member> members() {
        return members;
    }

    Member leader() {
        return leader;
    }

    List<Member> awaited() {
        return awaited;
    }

    /** Why there is no such design, as a sentence. */
    Optional<String> conflict() {
        return conflicts.stream().findFirst();
    }

    /** Empty for a column that goes. */
    String laterName(String place) {
        return laterNames.getOrDefault(place, "");
    }

    Map<String, String> formerNames() {
        return before.columns().stream()
                .map(Column::name)
                .filter(name -> design.column(laterName(name)).isPresent())
                .collect(Collectors.toMap(this::laterName, name -> name));
    }

    private void conflict(Member one, Member other, String how) {
        conflicts.add("The shards " + one.name() + " and " + other.name() + " " + how + ".");
    }

    private Table designed() {
        Map<Member, Table> all = new LinkedHashMap<>();
        Stream.concat(Stream.of(leader), members.stream().filter(member -> member != leader))
                .forEach(member -> all.put(member, member.placed()));
        List<Table> votes =
                voters(List.copyOf(all.keySet())).stream().map(all::get).toList();
        Table lead = leader.placed();
        Table earlier = Shards.placed(before, this::laterName);
        List<Column> columns = order(votes).stream()
                .flatMap(name -> column(name, all, votes).stream())
                .map(column -> earlier.column(column.name())
                        .map(was -> keepingNames(was, column))
                        .orElse(column))
                .toList();
        List<String> names = columns.stream().map(Column::name).toList();
        return lead.withColumns(columns)
                .withIndexes(common(votes, Table::indexes, Outline::of, earlier).stream()
                        .filter(index -> !index.portable() || names.containsAll(index.columns()))
                        .toList())
                .withChecks(common(votes, Table::checks, Outline::of, earlier));
    }

    /** The leader's, with each column that only others have after the one that it follows there. */
    private static List<String> order(List<Table> votes) {
        List<String> order = new ArrayList<>();
        for (Table vote : votes) {
            int next = 0;
            for (Column column : vote.columns()) {
                if (!order.contains(column.name())) {
                    order.add(next, column.name());
                }
                next = order.indexOf(column.name()) + 1;
            }
        }
        return order;
    }

    private Optional<Column> column(String name, Map<Member, Table> all, List<Table> votes) {
        Map<Member, Column> forms = new LinkedHashMap<>();
        all.forEach((member, table) -> table.column(name).ifPresent(column -> forms.put(member, column)));
        Column first = forms.values().iterator().next();
        if (forms.values().stream().allMatch(Union::isComputed)) {
            // No row brings a value for it, so it can wait until all have the same.
            return Optional.of(first)
                    .filter(any -> votes.stream()
                            .allMatch(vote -> vote.column(name)
                                    .filter(column -> column.filler().equals(first.filler()))
                                    .isPresent()));
        }
        Optional<Column> widest = forms.values().stream()
                .filter(wide -> forms.values().stream().allMatch(narrow -> holds(wide, narrow)))
                .findFirst();
        if (widest.isEmpty()) {
            Map.Entry<Member, Column> odd = forms.entrySet().stream()
                    .filter(form -> !holds(first, form.getValue()))
                    .findFirst()
                    .orElseThrow();
            conflict(
                    forms.keySet().iterator().next(),
                    odd.getKey(),
                    "have the column " + name + " as " + first.declaration() + " and as "
                            + odd.getValue().declaration() + ", and neither holds all values of the other");
        }
        return widest.map(column -> forms.values().stream().anyMatch(Column::nullable)
                        || forms.size() < all.size() && column.filler() instanceof Filler.None
                ? merging.nullable(column)
                : column);
    }

    private static boolean isComputed(Column column) {
        return column.filler() instanceof Filler.Computed;
    }

    /** Where the sizes do not tell, the target's refusal of a value does. */
    private static boolean holds(Column column, Column other) {
        ValueType wide = column.type();
        ValueType narrow = other.type();
        if (isComputed(column) || isComputed(other)) {
            return false;
        } else if (wide.equals(narrow)) {
            return wide.kind() != ValueType.Kind.OTHER || column.declaration().equals(other.declaration());
        } else if (wide.kind() == ValueType.Kind.TEXT && narrow.kind() == ValueType.Kind.ENUM) {
            return wide.size() == 0 || narrow.labels().stream().allMatch(label -> label.length() <= wide.size());
        } else if (wide.kind() == ValueType.Kind.DECIMAL) {
            int digits = narrow.kind() == ValueType.Kind.INTEGER
                    ? Long.toString(Long.MAX_VALUE >> Long.SIZE - Byte.SIZE * narrow.size())
                            .length()
                    : narrow.size() - narrow.scale();
            return wide.neverAlters(narrow) && (wide.size() == 0 || wide.size() - wide.scale() >= digits);
        }
        return wide.neverAlters(narrow)
                && wide.isText() == narrow.isText()
                && (wide.size() == 0
                        || wide.size() >= narrow.size() && (narrow.size() > 0 || narrow.kind() != wide.kind()));
    }

    /** Each shard has names of its own for its sequences and types, and the table keeps those that it has. */
    private static Column keepingNames(Column was, Column column) {
        Column named = was.filler() instanceof Filler.Serial && column.filler() instanceof Filler.Serial
                ? column.withFiller(was.filler())
                : column;
        return Stream.of(was, column)
                        .allMatch(each -> each.type().kind() == ValueType.Kind.ENUM
                                && each.type().size() == 1)
                ? named.withType(column.type(), was.declaration())
                : named;
    }

    /** The leader's that all have, under the names that the table has for them. */
    private static <T> List<T> common(
            List<Table> votes, Function<Table, List<T>> parts, Function<T, Object> outline, Table earlier) {
        BiFunction<Table, T, Optional<T>> twin = (table, part) -> parts.apply(table).stream()
                .filter(other -> outline.apply(other).equals(outline.apply(part)))
                .findFirst();
        return parts.apply(votes.get(0)).stream()
                .filter(part ->
                        votes.stream().allMatch(vote -> twin.apply(vote, part).isPresent()))
                .map(part -> twin.apply(earlier, part).orElse(part))
                .distinct()
                .toList();
    }
}
