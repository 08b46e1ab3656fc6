package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Pairs;
import org.crossdock.connector.jdbc.Porting;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Alteration;

/** The statements that take a table from one design to the next. Indexes and constraints are known by what they are. */
final class PgAlteration {
    private static final Pattern CHECK =
            Pattern.compile("CONSTRAINT (\"(?:[^\"]|\"\")*+\") CHECK (.*?)( NO INHERIT)?", Pattern.DOTALL);

    private final Session session;
    private final Alteration alteration;
    private final Map<String, String> kept = new HashMap<>();
    private final PgNames names;
    private final Set<String> constraints = new HashSet<>();
    private final String alter;

    /** The three tables with their columns under the names that they will have, in quotes. */
    private final Table found;

    private final Table before;
    private final Table after;

    /**
     * How the indexes or the constraints of a table differ.
     *
     * @param gone as the target has them
     * @param renamed from what the target has to what is designed
     */
    private record Difference<T>(List<T> gone, Map<T, T> renamed, List<T> fresh) {}

    PgAlteration(Session session, Alteration alteration) {
        this.session = session;
        this.alteration = alteration;
        names = new PgNames(session, alteration.after().name());
        alter = "ALTER TABLE " + SQL.quote(alteration.after().name()) + " ";
        after = PgColumnNames.renamed(
                alteration.after(),
                alteration.after().columns().stream().collect(Collectors.toMap(Column::name, Column::name)));
        kept.putAll(alteration.formerNames());
        // What a generated column computes can only be changed by making it anew.
        Table renamed = PgColumnNames.renamed(alteration.before(), comingNames());
        after.columns().stream()
                .filter(now -> now.filler() instanceof Filler.Computed)
                .filter(now -> renamed.column(now.name())
                        .filter(was -> was.filler().equals(now.filler()))
                        .isEmpty())
                .forEach(now -> kept.remove(now.name()));
        before = PgColumnNames.renamed(alteration.before(), comingNames());
        found = PgColumnNames.renamed(alteration.found(), comingNames());
    }

    /** A column that goes gets a name that none can have, so that nothing on it is taken for the same on its namesake. */
    private Map<String, String> comingNames() {
        Map<String, String> coming = new HashMap<>();
        alteration.before().columns().forEach(column -> coming.put(column.name(), "\0" + column.name()));
        kept.forEach((now, former) -> coming.put(former, now));
        return coming;
    }

    List<String> statements() {
        boolean ported = Stream.concat(before.indexes().stream(), after.indexes().stream())
                .anyMatch(index -> index.definition().isEmpty());
        Difference<Index> indexes = compare(
                Table::indexes,
                Index::name,
                index -> List.of(
                        index.kind(), ported && index.portable() ? Porting.parts(SQL, index) : index.definition()),
                (real, designed) -> real.name().equals(designed.name())
                        && real.kind() == designed.kind()
                        && real.parts().equals(designed.parts()));
        Difference<Check> checks =
                compare(PgAlteration::ownChecks, PgAlteration::nameOf, PgAlteration::clause, this::meansTheSame);
        Difference<ForeignKey> keys = compare(
                Table::foreignKeys,
                ForeignKey::name,
                key -> Porting.named(key, "", key.extras()),
                (real, designed) -> real.columns().equals(designed.columns())
                        && real.parent().equals(designed.parent()));
        Map<TableName, List<ForeignKey>> dependants = dependants(indexes.gone(), keys.gone());
        Stream.of(
                        found.checks().stream().map(Check::name),
                        found.foreignKeys().stream().map(ForeignKey::name))
                .flatMap(all -> all)
                .forEach(constraints::add);

        List<String> statements = new ArrayList<>();
        keys.gone().forEach(key -> statements.add(dropConstraint(key.name())));
        dependants.forEach((child, others) -> others.forEach(key -> statements.add(dropKey(child, key))));
        checks.gone().forEach(check -> statements.add(dropConstraint(check.name())));
        indexes.gone().forEach(index -> statements.add(drop(index)));
        statements.addAll(new PgColumnEdits(session, alteration, kept, names).statements());
        indexes.renamed().forEach((real, designed) -> rename(real, designed).ifPresent(statements::add));
        checks.renamed()
                .forEach((real, designed) ->
                        renameConstraint(real.name(), nameOf(designed)).ifPresent(statements::add));
        keys.renamed()
                .forEach((real, designed) ->
                        renameConstraint(real.name(), designed.name()).ifPresent(statements::add));
        for (Index index : indexes.fresh()) {
            Index designed = alteration.after().indexes().get(after.indexes().indexOf(index));
            statements.add(String.join(
                    ";\n",
                    PgDdl.index(
                            after, index.withName(names.claim(index.name())).withDefinition(designed.definition()))));
        }
        for (Check check : checks.fresh()) {
            Check designed = alteration.after().checks().get(after.checks().indexOf(check));
            statements.add(alter + replacing(nameOf(check)) + "ADD CONSTRAINT "
                    + SQL.quote(claimConstraint(nameOf(check))) + clause(designed));
        }
        keys.fresh()
                .forEach(key -> statements.add(alter + replacing(key.name()) + "ADD "
                        + Porting.foreignKey(SQL, Porting.named(key, claimConstraint(key.name()), key.extras()))));
        dependants.forEach((child, others) -> others.stream()
                .filter(this::canReferTo)
                .forEach(key -> statements.add(dropKey(child, key) + ", ADD " + Porting.foreignKey(SQL, key))));
        if (!before.comment().equals(after.comment())) {
            statements.add(PgDdl.comment(after));
        }
        return statements;
    }

    /** @param alike whether something of the target's is a design's, though it is not written the same */
    private <T> Difference<T> compare(
            Function<Table, List<T>> all,
            Function<T, String> name,
            Function<T, Object> identity,
            BiPredicate<T, T> alike) {
        BiPredicate<T, T> same = (one, other) -> identity.apply(one).equals(identity.apply(other));
        BiPredicate<T, T> namesake = same.and((one, other) -> name.apply(one).equals(name.apply(other)));
        List<T> gone = new ArrayList<>(all.apply(before));
        List<T> fresh = new ArrayList<>(all.apply(after));
        Map<T, T> staying = Pairs.take(gone, fresh, List.of(namesake, same));
        Map<T, T> renamed = new LinkedHashMap<>();
        if (gone.isEmpty()
                && fresh.isEmpty()
                && staying.entrySet().stream().allMatch(pair -> namesake.test(pair.getKey(), pair.getValue()))) {
            return new Difference<>(gone, renamed, fresh);
        }
        List<T> spare = new ArrayList<>(all.apply(found));
        // What the target has already need not be made, whoever made it.
        Pairs.take(spare, fresh, List.of(namesake));
        Map<T, T> real = Pairs.take(spare, new ArrayList<>(all.apply(before)), List.of(namesake, same, alike));
        Pairs.take(spare, fresh, List.of(same));
        real.forEach((there, was) -> {
            T now = staying.get(was);
            if (now != null && !namesake.test(was, now)) {
                renamed.put(there, now);
            }
        });
        List<T> unwanted = new ArrayList<>(real.keySet().stream()
                .filter(there -> gone.contains(real.get(there)))
                .toList());
        Pairs.take(unwanted, fresh, List.of(same));
        return new Difference<>(unwanted, renamed, fresh);
    }

    private static List<Check> ownChecks(Table table) {
        return table.checks().stream()
                .filter(check -> !table.inheritance().checks().contains(check.name()))
                .toList();
    }

    private static Matcher parse(Check check) {
        Matcher parts = CHECK.matcher(check.definition());
        if (!parts.matches()) {
            throw new IllegalArgumentException(check.definition());
        }
        return parts;
    }

    private static String nameOf(Check check) {
        return PgRelocation.bare(parse(check).group(1));
    }

    private static String clause(Check check) {
        return check.definition().substring(parse(check).end(1));
    }

    /** The server words a condition its own way, and says the same for two that it reads alike. */
    private boolean meansTheSame(Check real, Check designed) {
        Set<String> columns =
                alteration.found().columns().stream().map(Column::name).collect(Collectors.toSet());
        return alteration.before().columns().stream().map(Column::name).allMatch(columns::contains)
                ? explain(alteration.found().checks().get(found.checks().indexOf(real)))
                        .equals(explain(
                                alteration.before().checks().get(before.checks().indexOf(designed))))
                : real.name().equals(nameOf(designed));
    }

    private List<String> explain(Check check) {
        return session
                .texts("EXPLAIN (VERBOSE, COSTS OFF) SELECT " + parse(check).group(2) + " FROM ONLY "
                        + SQL.quote(found.name()) + " WHERE false")
                .stream()
                .filter(line -> !line.contains("Query Identifier"))
                .toList();
    }

    /** The foreign keys that would keep these indexes from being dropped, with this table's columns under their coming names. */
    private Map<TableName, List<ForeignKey>> dependants(List<Index> indexes, List<ForeignKey> going) {
        if (indexes.stream().allMatch(index -> index.kind() == Index.Kind.PLAIN)) {
            return Map.of();
        }
        Map<TableName, List<String>> held = session
                .query(
                        row -> Map.entry(new TableName(row.getString(1), row.getString(2)), row.getString(3)),
                        """
                SELECT nspname, c.relname, conname FROM pg_constraint JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
                JOIN pg_class i ON i.oid = conindid WHERE contype = 'f' AND confrelid = to_regclass(%s) AND i.relname = ANY (%s)""".formatted(
                                        SQL.literal(SQL.quote(found.name())),
                                        SQL.array(indexes.stream().map(Index::name))))
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
        Map<TableName, List<ForeignKey>> dependants = new LinkedHashMap<>();
        for (Table child : new PgCatalog(session, true).describe(held.keySet(), PostgresConnector.ENGINE)) {
            boolean self = child.name().equals(found.name());
            dependants.put(
                    child.name(),
                    child.foreignKeys().stream()
                            .filter(key ->
                                    held.getOrDefault(child.name(), List.of()).contains(key.name()))
                            .map(key -> PgColumnNames.renamed(key, self ? comingNames() : Map.of(), comingNames()))
                            .filter(key -> !self || !going.contains(key))
                            .toList());
        }
        return dependants;
    }

    private boolean canReferTo(ForeignKey key) {
        return PgDesigner.hasUnique(after, key.parentColumns());
    }

    private static String dropKey(TableName child, ForeignKey key) {
        return "ALTER TABLE " + SQL.quote(child) + " DROP CONSTRAINT IF EXISTS " + SQL.quote(key.name());
    }

    private String dropConstraint(String name) {
        constraints.remove(name);
        return alter + "DROP CONSTRAINT IF EXISTS " + SQL.quote(name);
    }

    private String drop(Index index) {
        names.free(index.name());
        return index.definition().startsWith("USING ")
                ? "DROP INDEX IF EXISTS " + names.qualified(index.name())
                : dropConstraint(index.name());
    }

    private Optional<String> rename(Index real, Index designed) {
        if (!names.isFree(designed.name())) {
            return Optional.empty();
        }
        names.free(real.name());
        return Optional.of("ALTER INDEX " + names.qualified(real.name()) + " RENAME TO "
                + SQL.quote(names.claim(designed.name())));
    }

    private Optional<String> renameConstraint(String from, String to) {
        if (!constraints.add(to)) {
            return Optional.empty();
        }
        constraints.remove(from);
        return Optional.of(alter + "RENAME CONSTRAINT " + SQL.quote(from) + " TO " + SQL.quote(to));
    }

    /** A constraint enters a design when the source validates it. The target may have it already, as an object that no description shows. */
    private String replacing(String name) {
        return !constraints.contains(name)
                        && session.test("SELECT NOT convalidated FROM pg_constraint WHERE conrelid = to_regclass("
                                + SQL.literal(SQL.quote(found.name())) + ") AND conname = " + SQL.literal(name))
                ? "DROP CONSTRAINT IF EXISTS " + SQL.quote(name) + ", "
                : "";
    }

    private String claimConstraint(String wanted) {
        return PgNames.firstFree(wanted, constraints::add);
    }
}
