package org.crossdock.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.connector.postgres.PgMemo.Attribute;
import org.crossdock.connector.postgres.PgMemo.Role;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType.Kind;
import org.crossdock.spi.source.SchemaChange;

/**
 * The way from a followed table's stored shape to the one that the catalog shows. Only once the log has passed the look at
 * the catalog is all of it {@link #settled}. Before that, rows may break whatever was added, so the shape only loosens.
 *
 * @param table its place in the subscription
 * @param shown under its stored name
 */
record PgTransition(int table, Table stored, PgMemo then, Table shown, PgMemo now) {
    /** Why the log cannot bring the target from one to the other, as a clause. */
    Optional<String> obscurity() {
        if (now.membership() == 0 || now.membership() != then.membership()) {
            return Optional.of("it was taken out of the publication, or that was altered");
        }
        boolean rewritten = now.filesKeptSince(then) == 0;
        return now.unloggedSince(then)
                .or(() -> then.live()
                        .filter(was -> rewritten && mayBeRetyped(was) || !keepsItsValues(was))
                        .map(was -> "its column " + was.name()
                                + (rewritten ? " may have been rewritten" : " took another type"))
                        .findFirst())
                .or(() -> added().filter(column -> column.role() == Role.GENERATED
                                || rewritten && column.missing().isEmpty())
                        .map(column -> "the values of its new column " + column.name() + " are not in the log")
                        .findFirst());
    }

    private boolean mayBeRetyped(Attribute was) {
        Attribute is = now.column(was.number());
        return is.version() != was.version() && (was.filler() == 0 || is.filler() != was.filler());
    }

    /** With no rewrite the bytes stay, but another type may read them otherwise. */
    private boolean keepsItsValues(Attribute was) {
        Attribute is = now.column(was.number());
        if (!is.isLive() || is.type() == was.type()) {
            return true;
        }
        Kind kind = column(stored, was).type().kind();
        return kind == column(shown, is).type().kind() && kind != Kind.OTHER;
    }

    /** The new columns whose values travel. */
    private Stream<Attribute> added() {
        return now.live()
                .filter(column -> !isKept(column) && !(column(shown, column).filler() instanceof Filler.Computed));
    }

    private boolean isKept(Attribute column) {
        return column.isLive() && column.number() <= then.columns().size();
    }

    private static Column column(Table table, Attribute attribute) {
        return table.column(attribute.name()).orElseThrow();
    }

    /** Only the foreign keys that are gone, which may stand in the way of another table's change. */
    Optional<SchemaChange> unlinked() {
        Table shape = stored.moved(stored.name(), withoutLostConstraints(false).foreignKeys());
        return shape.equals(stored) ? Optional.empty() : Optional.of(altered(shape, then.withoutDigest()));
    }

    /** The way to all but the new foreign keys, which may need another table's change. */
    PgTransition withoutNewKeys() {
        List<ForeignKey> old = shown.foreignKeys().stream()
                .filter(key -> stored.foreignKeys().stream()
                        .anyMatch(was -> Objects.equals(
                                then.constraints().get("f" + was.name()),
                                now.constraints().get("f" + key.name()))))
                .toList();
        return old.equals(shown.foreignKeys())
                ? this
                : new PgTransition(table, stored, then, shown.moved(shown.name(), old), now.withoutDigest());
    }

    boolean alters() {
        return differs(shown, now);
    }

    SchemaChange settled() {
        return alters() ? altered(shown, now) : new SchemaChange.Noted(table, now.text());
    }

    /**
     * The stored columns, without the constraints that the catalog no longer has.
     *
     * @param keepsKey whether the log shows that the key still holds
     */
    Optional<SchemaChange> loosened(boolean keepsKey) {
        List<Attribute> columns = then.columns().stream()
                .map(was -> hasSameType(was) ? was.with(now.column(was.number()).labels(), was.missing()) : was)
                .toList();
        Table shape = withoutLostConstraints(keepsKey)
                .withColumns(then.live()
                        .map(was -> {
                            Column column = column(stored, was);
                            return hasSameType(was) && !column.type().labels().isEmpty()
                                    ? column.withType(
                                            column(shown, now.column(was.number()))
                                                    .type(),
                                            column.declaration())
                                    : column;
                        })
                        .toList());
        return step(shape, columns, then.isAhead() ? then.earliest() : columns);
    }

    private boolean hasSameType(Attribute was) {
        return was.isLive() && now.column(was.number()).type() == was.type();
    }

    /**
     * Also with the catalog's columns, though the log may not have come to them all. An older row gets the fill of each
     * column that it lacks, so a transaction may hold rows from before and after a change.
     */
    Optional<SchemaChange> advanced(boolean keepsKey) {
        List<Attribute> columns = now.columns().stream()
                .map(is -> isKept(is)
                        ? is.with(is.labels(), then.column(is.number()).missing())
                        : is)
                .toList();
        if (columns.equals(then.columns())) {
            return loosened(keepsKey);
        }
        Map<String, String> names = new HashMap<>();
        formerNames(now).forEach((name, former) -> names.put(former, name));
        boolean keyStays = names.keySet().containsAll(stored.key());
        names.entrySet().removeIf(name -> name.getKey().equals(name.getValue()));
        Table loose = PgColumnNames.renamed(withoutLostConstraints(keepsKey && keyStays), names);
        Inheritance inheritance = loose.inheritance();
        return step(
                loose.withColumns(now.live().map(this::admittingOlderRows).toList())
                        .withInheritance(new Inheritance(
                                inheritance.parents(), shown.inheritance().columns(), inheritance.checks())),
                columns,
                then.earliest());
    }

    private Column admittingOlderRows(Attribute is) {
        Column column = column(shown, is);
        boolean hadNulls = isKept(is)
                ? column(stored, then.column(is.number())).nullable()
                : is.missing().isEmpty();
        return hadNulls ? nullable(column) : column;
    }

    /** An identity column cannot be NULL. */
    static Column nullable(Column column) {
        return (PgDdl.isIdentity(column) ? column.withFiller(Filler.NONE).withExtras("") : column).withNullable(true);
    }

    /** One that was dropped and made again may have been broken meanwhile. */
    private Table withoutLostConstraints(boolean keepsKey) {
        Predicate<String> stays =
                name -> now.constraints().containsValue(then.constraints().getOrDefault(name, 0L));
        return stored.moved(
                        stored.name(),
                        stored.foreignKeys().stream()
                                .filter(key -> stays.test("f" + key.name()))
                                .toList())
                .withChecks(stored.checks().stream()
                        .filter(check -> stays.test("c" + check.name()))
                        .toList())
                .withIndexes(stored.indexes().stream()
                        .filter(index -> stays.test("i" + index.name())
                                || index.kind() == Index.Kind.PLAIN
                                        && shown.indexes().contains(index)
                                || keepsKey && stored.keyIndex().equals(Optional.of(index)))
                        .toList());
    }

    private Optional<SchemaChange> step(Table shape, List<Attribute> columns, List<Attribute> earliest) {
        PgMemo memo = new PgMemo(
                then.oid(),
                then.membership(),
                "",
                then.aligned() && now.aligned(),
                columns,
                earliest,
                now.parts(),
                then.constraints());
        return differs(shape, memo) ? Optional.of(altered(shape, memo)) : Optional.empty();
    }

    /** A new partition changes no shape, but the target may need it. */
    private boolean differs(Table shape, PgMemo memo) {
        return !shape.equals(stored)
                || !memo.numbers().equals(then.numbers())
                || !memo.partsSince(then).isEmpty();
    }

    private SchemaChange altered(Table shape, PgMemo memo) {
        Map<String, byte[]> fills = new HashMap<>();
        if (memo.columns().size() > then.columns().size()) {
            added().forEach(column -> fills.put(column.name(), fill(shape, column)));
        }
        return new SchemaChange.Altered(table, shape, formerNames(memo), fills, memo.text());
    }

    private Map<String, String> formerNames(PgMemo memo) {
        return memo.live()
                .filter(this::isKept)
                .collect(Collectors.toMap(
                        Attribute::name, is -> then.column(is.number()).name()));
    }

    /** A row of the value that a column has in the rows that are older than it. */
    static byte[] fill(Table shape, Attribute attribute) {
        Bytes row = new Bytes();
        Column column = column(shape, attribute);
        try {
            attribute
                    .missing()
                    .map(text -> text.getBytes(UTF_8))
                    .ifPresentOrElse(
                            text -> ValueText.parse(column.type(), text, 0, text.length, row),
                            () -> row.putInt(Rows.NULL));
        } catch (UnfitValue unfit) {
            throw unfit.at(shape, new byte[0], column);
        }
        return row.toArray();
    }
}
