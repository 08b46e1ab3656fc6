package org.crossdock.connector.postgres;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType.Kind;
import org.crossdock.spi.target.Alteration;

/** The statements that drop, rename, change and add a table's columns. What a table inherits changes with its parent. */
final class PgColumnEdits {
    private static final String THEN = ";\n";

    private final Session session;
    private final Alteration alteration;
    private final Table table;
    private final PgNames names;
    private final PgEnums enums;
    private final String alter;
    private final List<String> statements = new ArrayList<>();

    /** For each column that stays, its former name. */
    private final Map<String, String> kept;

    PgColumnEdits(Session session, Alteration alteration, Map<String, String> kept, PgNames names) {
        this.session = session;
        this.alteration = alteration;
        this.kept = kept;
        this.names = names;
        table = alteration.after();
        enums = new PgEnums(session);
        alter = "ALTER TABLE " + SQL.quote(table.name()) + " ";
    }

    List<String> statements() {
        List<Column> gone = alteration.before().columns().stream()
                .filter(column -> !kept.containsValue(column.name()) && isLocal(alteration.before(), column.name()))
                .sorted(Comparator.comparing(column -> !isComputed(column)))
                .toList();
        gone.forEach(designed -> alteration.found().column(designed.name()).ifPresent(found -> drop(designed, found)));
        rename();
        for (Column now : table.columns()) {
            Optional.ofNullable(kept.get(now.name()))
                    .flatMap(alteration.before()::column)
                    .ifPresent(was ->
                            change(was, alteration.found().column(was.name()).orElse(was), now));
        }
        table.columns().stream()
                .filter(column -> !kept.containsKey(column.name()) && isLocal(table, column.name()))
                .sorted(Comparator.comparing(PgColumnEdits::isComputed))
                .forEach(this::add);
        return statements;
    }

    private static boolean isLocal(Table owner, String column) {
        return !owner.inheritance().columns().contains(column);
    }

    private static boolean isComputed(Column column) {
        return column.filler() instanceof Filler.Computed;
    }

    private void drop(Column designed, Column found) {
        statements.add(alter + "DROP COLUMN " + SQL.quote(found.name()) + dropOwnType(designed, found));
        if (found.filler() instanceof Filler.Serial serial) {
            names.free(serial.sequence());
        }
    }

    private String dropOwnType(Column designed, Column found) {
        if (!PgEnums.isOwn(designed) || !hasTypeToItself(found)) {
            return "";
        }
        if (names.qualified(typeName(found)).equals(designed.declaration())) {

            names.free(typeName(found));
        }
        return THEN + "DROP TYPE " + found.declaration();
    }

    private boolean hasTypeToItself(Column found) {
        return found.type().kind() == Kind.ENUM
                && enums.isEnum(found.declaration())
                && enums.servesOnly(found.declaration(), table.name(), List.of(found.name()));
    }

    private String typeName(Column column) {
        return session.text("SELECT (parse_ident(" + SQL.literal(column.declaration()) + "))[2]");
    }

    private void rename() {
        Map<String, String> moves = new TreeMap<>();
        kept.forEach((now, former) -> {
            if (!now.equals(former) && isLocal(table, now)) {
                moves.put(former, now);
            }
        });
        Moves.inTurn(
                moves,
                from -> PgNames.firstFree(
                        from + "_moved", name -> alteration.found().column(name).isEmpty() && !kept.containsKey(name)),
                (from, to) -> statements.add(alter + "RENAME COLUMN " + SQL.quote(from) + " TO " + SQL.quote(to)));
    }

    private void change(Column was, Column found, Column now) {
        List<String> steps = new ArrayList<>();
        boolean local = isLocal(table, now.name());
        if (isComputed(was) && !isComputed(now) && local) {
            steps.add(alterColumn(now) + "DROP EXPRESSION");
        }
        boolean sameCounter = was.filler() instanceof Filler.Serial
                && now.filler() instanceof Filler.Serial
                && PgDdl.isIdentity(was) == PgDdl.isIdentity(now);
        if (was.filler() instanceof Filler.Serial && !sameCounter) {
            steps.addAll(dropCounter(found, now));
        }
        List<String> retyping = local ? retype(was, found, now) : List.of();
        // The server cannot convert every default.
        boolean redefault =
                !isComputed(now) && !sameCounter && (!was.filler().equals(now.filler()) || !retyping.isEmpty());
        if (redefault && !retyping.isEmpty() && !(found.filler() instanceof Filler.None)) {
            steps.add(alterColumn(now) + "DROP DEFAULT");
        }
        steps.addAll(retyping);
        if (was.nullable() != now.nullable()) {
            steps.add(alterColumn(now) + (now.nullable() ? "DROP" : "SET") + " NOT NULL");
        }
        if (sameCounter) {
            steps.addAll(changeCounter(was, found, now));
        } else if (redefault && (retyping.isEmpty() || !(now.filler() instanceof Filler.None))) {
            steps.addAll(
                    setFiller(now, "ALTER TABLE " + SQL.only(table) + " ALTER COLUMN " + SQL.quote(now.name()) + " "));
        }
        if (!steps.isEmpty()) {
            statements.add(String.join(THEN, steps));
        }
        if (!was.comment().equals(now.comment())) {
            statements.add(PgDdl.comment(table, now));
        }
    }

    private String alterColumn(Column column) {
        return alter + "ALTER COLUMN " + SQL.quote(column.name()) + " ";
    }

    /** The steps that change the column's type. New types and labels get statements of their own, before these. */
    private List<String> retype(Column was, Column found, Column now) {
        boolean sameEnum = PgDdl.enumeration(found).isPresent()
                && PgDdl.enumeration(now).isPresent()
                && (PgEnums.isOwn(was) && PgEnums.isOwn(now)
                        || was.declaration().equals(now.declaration()));
        if (sameEnum) {
            return was.type().labels().equals(now.type().labels()) ? List.of() : relabel(found, now);
        }
        if (was.declaration().equals(now.declaration()) && collation(was).equals(collation(now))) {
            return List.of();
        }
        Column typed = withType(now);
        return List.of(createOwnType(typed) + convert(found, typed) + dropOwnType(was, found));
    }

    /** Labels can be added to a type, but neither removed nor moved. */
    private List<String> relabel(Column found, Column now) {
        List<String> present = found.type().labels();
        if (now.type().labels().stream().filter(present::contains).toList().equals(present)
                || !hasTypeToItself(found)) {
            statements.addAll(enums.provide(now.withType(now.type(), found.declaration())));
            return List.of();
        }
        String name = typeName(found);
        String old = names.claim(name + "_old");
        Column relabelled = now.withType(now.type(), found.declaration());
        return List.of(
                "ALTER TYPE " + found.declaration() + " RENAME TO " + SQL.quote(old),
                PgDdl.createEnumeration(relabelled),
                convert(found, relabelled),
                "DROP TYPE "
                        + session.text("SELECT typnamespace::regnamespace FROM pg_type WHERE oid = "
                                + SQL.literal(found.declaration()) + "::regtype")
                        + "." + SQL.quote(old));
    }

    /** The column with the name that its enum type really gets. */
    private Column withType(Column column) {
        if (PgEnums.isOwn(column)) {
            return column.withType(column.type(), names.qualified(names.claim(typeName(column))));
        }
        if (PgDdl.enumeration(column).isPresent()) {
            enums.provide(column).stream()
                    .filter(sql -> !statements.contains(sql))
                    .forEach(statements::add);
        }
        return column;
    }

    private static String createOwnType(Column column) {
        return PgEnums.isOwn(column) ? PgDdl.createEnumeration(column) + THEN : "";
    }

    /** With no USING the server refuses a value that does not fit, and spares the rewrite where it can. */
    private String convert(Column from, Column to) {
        Kind given = from.type().kind();
        Kind wanted = to.type().kind();
        Set<Kind> numbers = Set.of(Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT);
        String value = SQL.quote(to.name());
        String using;
        if (given == Kind.BOOLEAN && (numbers.contains(wanted) || wanted == Kind.TEXT)) {
            using = " USING " + value + "::integer";
        } else if (wanted == Kind.TEXT
                || numbers.contains(given) && numbers.contains(wanted)
                || given == wanted && wanted != Kind.ENUM && wanted != Kind.OTHER
                || from.declaration().equals(to.declaration()) && wanted != Kind.ENUM) {
            using = "";
        } else {
            using = " USING " + value + "::text::" + to.declaration();
        }
        return alterColumn(to) + "TYPE " + to.declaration() + collation(to) + using;
    }

    private static String collation(Column column) {
        return PgDdl.isIdentity(column) ? "" : column.extras();
    }

    private Optional<String> sequenceOf(Column found) {
        return session
                .texts(
                        "SELECT pg_get_serial_sequence(attrelid::regclass::text, attname) FROM pg_attribute WHERE attrelid = to_regclass("
                                + SQL.literal(SQL.quote(table.name())) + ") AND attname = " + SQL.literal(found.name()))
                .stream()
                .filter(name -> !name.isEmpty())
                .findFirst();
    }

    private List<String> dropCounter(Column found, Column now) {
        Optional<String> unshared = sequenceOf(found)
                .filter(sequence -> session.test(
                        "SELECT count(*) <= 1 FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = "
                                + SQL.literal(sequence) + "::regclass AND deptype = 'n'"));
        if (unshared.isPresent() && found.filler() instanceof Filler.Serial serial) {
            names.free(serial.sequence());
        }
        return PgDdl.isIdentity(found)
                ? List.of(alterColumn(now) + "DROP IDENTITY")
                : Stream.concat(
                                Stream.of(alterColumn(now) + "DROP DEFAULT"),
                                unshared.map(sequence -> "DROP SEQUENCE " + sequence).stream())
                        .toList();
    }

    private List<String> changeCounter(Column was, Column found, Column now) {
        Filler.Serial before = (Filler.Serial) was.filler();
        Filler.Serial after = (Filler.Serial) now.filler();
        List<String> steps = new ArrayList<>();
        if (PgDdl.isIdentity(now) && !was.extras().equals(now.extras())) {
            steps.add(alterColumn(now) + "SET" + now.extras().replace(" AS IDENTITY", ""));
        }
        if (!before.declaration().equals(after.declaration())
                || !before.options().equals(after.options())) {
            String unsaid = Stream.of("MINVALUE", "MAXVALUE", "CYCLE")
                    .filter(option -> !after.options().contains(option))
                    .map(option -> " NO " + option)
                    .collect(joining());
            sequenceOf(found)
                    .ifPresent(sequence -> steps.add("ALTER SEQUENCE " + sequence + " AS " + after.declaration() + " "
                            + after.options() + unsaid));
        }
        return steps;
    }

    private List<String> setFiller(Column column, String alterColumn) {
        if (!(column.filler() instanceof Filler.Serial serial)) {
            return List.of(alterColumn
                    + (column.filler() instanceof Filler.None ? "DROP DEFAULT" : "SET" + PgDdl.filler(table, column)));
        }
        Column named = column.withFiller(
                new Filler.Serial(names.claim(serial.sequence()), serial.declaration(), serial.options()));
        return PgDdl.isIdentity(column)
                ? List.of(
                        alterColumn + "DROP DEFAULT",
                        alterColumn + "ADD" + column.extras() + PgDdl.filler(table, named))
                : List.of(
                        PgDdl.createSequence(table, named),
                        alterColumn + "SET" + PgDdl.filler(table, named),
                        PgDdl.ownSequence(table, named));
    }

    /** The default with which a column is added is what the existing rows get, with no rewrite. */
    private void add(Column designed) {
        Column column = withType(designed);
        Alteration.Fill fill = alteration.fills().get(column.name());
        String add = createOwnType(column) + alter + "ADD COLUMN " + SQL.quote(column.name()) + " "
                + column.declaration() + collation(column);
        String required = column.nullable() ? "" : " NOT NULL";
        String initial = fill == null ? "" : " DEFAULT " + SQL.literal(table.name(), column, fill);
        String lasting = PgDdl.filler(table, column);
        boolean atOnce = isComputed(column)
                || !(column.filler() instanceof Filler.Serial) && (fill == null || initial.equals(lasting))
                // A domain's own default would fill the column.
                || lasting.isEmpty()
                        && initial.equals(" DEFAULT NULL")
                        && !column.declaration().contains(".");
        statements.add(
                atOnce
                        ? add + lasting + required
                        : add + initial + required + THEN + String.join(THEN, setFiller(column, alterColumn(column))));
        if (!column.comment().isEmpty()) {
            statements.add(PgDdl.comment(table, column));
        }
    }
}
