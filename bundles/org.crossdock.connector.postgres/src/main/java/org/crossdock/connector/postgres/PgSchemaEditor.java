package org.crossdock.connector.postgres;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlStateStore;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Alteration;
import org.crossdock.spi.target.SchemaEditor;

/** Changes tables. The server runs a text of several statements as one transaction. */
final class PgSchemaEditor implements SchemaEditor {
    private final Session session;

    PgSchemaEditor(Session session) {
        this.session = session;
    }

    @Override
    public List<String> alter(Alteration alteration) {
        Table before = alteration.before();
        Table after = alteration.after();
        List<TableName> had = before.inheritance().parents();
        List<TableName> real = alteration.found().inheritance().parents();
        List<TableName> has = after.inheritance().parents();
        String alter = "ALTER TABLE " + SQL.quote(after.name());
        if (alteration.empty()
                && (!before.options().equals(after.options()) || !had.equals(has) && !real.equals(has))) {
            return List.of("DROP TABLE " + SQL.quote(after.name()) + ";\n" + String.join(";\n", PgDdl.all(after)));
        }
        return Stream.of(
                        had.stream()
                                .filter(parent -> !has.contains(parent) && real.contains(parent))
                                .map(parent -> alter + " NO INHERIT " + SQL.quote(parent)),
                        new PgAlteration(session, alteration).statements().stream(),
                        has.stream()
                                .filter(parent -> !had.contains(parent) && !real.contains(parent))
                                .map(parent -> alter + " INHERIT " + SQL.quote(parent)))
                .flatMap(statements -> statements)
                .toList();
    }

    @Override
    public List<String> rename(TableName from, TableName to) {
        List<String> steps = new ArrayList<>();
        PgNames there = new PgNames(session, to);
        // A table shares its schema's names with indexes, sequences and types, which can give way.
        session.texts("""
                SELECT CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'INDEX' END FROM pg_class WHERE oid = to_regclass(%s) AND relkind IN ('i', 'I', 'S')
                UNION ALL SELECT 'TYPE' FROM pg_type WHERE oid = to_regtype(%1$s) AND typtype = 'e'""".formatted(SQL.literal(SQL.quote(to))))
                .forEach(kind -> steps.add(
                        "ALTER " + kind + " " + SQL.quote(to) + " RENAME TO " + SQL.quote(there.claim(to.name()))));
        if (from.namespace().equals(to.namespace())) {
            steps.add(renaming(from, to.name()));
        } else {
            steps.addAll(move(from, to, there));
        }
        return List.of(String.join(";\n", steps));
    }

    /** Its indexes and sequences move with a table, so each needs a name that is free in both schemas. */
    private List<String> move(TableName from, TableName to, PgNames there) {
        List<String> steps = new ArrayList<>();
        if (!session.test("SELECT true FROM pg_namespace WHERE nspname = " + SQL.literal(to.namespace()))) {
            steps.add("CREATE SCHEMA IF NOT EXISTS " + SQL.quote(to.namespace()));
        }
        PgNames here = new PgNames(session, from);
        UnaryOperator<String> spare = name -> there.claim(PgNames.firstFree(
                name, other -> here.isFree(other) && there.isFree(other) && !other.equals(to.name())));
        session.texts("""
                SELECT relname FROM pg_class WHERE oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = to_regclass(%s)
                  UNION ALL SELECT objid FROM pg_depend JOIN pg_sequence ON seqrelid = objid AND classid = 'pg_class'::regclass WHERE refobjid = to_regclass(%1$s))""".formatted(SQL.literal(SQL.quote(from)))).stream()
                .filter(name -> !there.isFree(name) || name.equals(to.name()))
                .forEach(name -> steps.add(renaming(new TableName(from.namespace(), name), spare.apply(name))));
        String passing = from.name().equals(to.name()) ? from.name() : spare.apply(from.name() + "_moving");
        if (!passing.equals(from.name())) {
            steps.add(renaming(from, passing));
        }
        steps.add("ALTER TABLE " + here.qualified(passing) + " SET SCHEMA " + SQL.quote(to.namespace()));
        if (!passing.equals(to.name())) {
            steps.add(renaming(new TableName(to.namespace(), passing), to.name()));
        }
        return steps;
    }

    private static String renaming(TableName relation, String name) {
        return "ALTER TABLE " + SQL.quote(relation) + " RENAME TO " + SQL.quote(name);
    }

    @Override
    public List<String> drop(Table found) {
        PgEnums enums = new PgEnums(session);
        List<String> columns = found.columns().stream().map(Column::name).toList();
        return List.of(Stream.concat(
                        Stream.of("DROP TABLE IF EXISTS " + SQL.quote(found.name())),
                        found.columns().stream()
                                .flatMap(column -> PgDdl.enumeration(column).stream())
                                .distinct()
                                .filter(type -> enums.isEnum(type) && enums.servesOnly(type, found.name(), columns))
                                .map(type -> "DROP TYPE IF EXISTS " + type))
                .collect(joining(";\n")));
    }

    @Override
    public void lock(String task) {
        session.execute("SELECT pg_advisory_lock(hashtext('" + SqlStateStore.SCHEMA + " editor'), hashtext("
                + SQL.literal(task) + "))");
    }

    /** A user's text may begin a transaction and not end it, or fail inside one. */
    @Override
    public void execute(String statement) {
        session.settle(() -> session.execute(statement));
    }

    @Override
    public void close() {
        session.close();
    }
}
