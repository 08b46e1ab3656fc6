package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.ArrayList;
import java.util.List;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.ScratchSpace;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.target.SchemaWriter;

/** A schema for a rehearsal. */
record PgScratchSpace(PgLink link, String schema) implements ScratchSpace {
    @Override
    public List<Problem> check() {
        Session control = link.control;
        List<Problem> problems = new ArrayList<>();
        if (!control.test("SELECT has_database_privilege(current_database(), 'CREATE')")) {
            problems.add(link.sessions
                    .problem(
                            Problem.Code.PRIVILEGE,
                            "The user may not create a schema for the rehearsal's tables.",
                            "Grant it that on the target.")
                    .fixedBy(new PgFixes(control).createInDatabase()));
        }
        control.texts(
                        "SELECT quote_ident(evtname) FROM pg_event_trigger WHERE evtevent <> 'login' AND evtenabled IN ('A', "
                                + (PgRowWriter.maySilenceTriggers(control) ? "'R')" : "'O')"))
                .forEach(trigger -> problems.add(new Problem(
                                Problem.Code.SCHEMA,
                                "The target's event trigger " + trigger,
                                "It would fire on the rehearsal's tables.",
                                "Disable it for the rehearsal.")
                        .fixedBy("ALTER EVENT TRIGGER " + trigger + " DISABLE")));
        return problems;
    }

    /** Defaults, checks and generated columns may call a user's routine, and a user's type or collation may not be there yet. */
    @Override
    public Table standIn(Table table, String name) {
        List<Column> columns =
                table.stored().stream().map(PgScratchSpace::plain).toList();
        List<String> names = columns.stream().map(Column::name).toList();
        boolean intact = columns.stream()
                .map(Column::declaration)
                .toList()
                .equals(table.columns().stream().map(Column::declaration).toList());
        List<Index> indexes = new ArrayList<>();
        List<String> omissions = new ArrayList<>();
        for (Index index : table.indexes()) {
            boolean builtIn = intact
                    && index.definition().startsWith("USING ")
                    && !index.definition().contains(".");
            if (builtIn || index.portable() && names.containsAll(index.columns())) {
                indexes.add(
                        index.withName(name + "_" + indexes.size()).withDefinition(builtIn ? index.definition() : ""));
            } else {
                omissions.add("index " + index.name());
            }
        }
        return new Table(
                new TableName(schema, name),
                table.engine(),
                columns,
                indexes,
                List.of(),
                List.of(),
                Inheritance.NONE,
                "",
                "",
                omissions);
    }

    private static Column plain(Column column) {
        boolean builtIn = !column.declaration().contains(".") || column.type().equals(ValueType.SPATIAL);
        String declaration = builtIn ? column.declaration() : PgTypes.declare(column.type());
        return new Column(
                column.name(),
                builtIn ? column.type() : PgTypes.parse(declaration),
                declaration,
                column.nullable(),
                Filler.NONE,
                column.extras().matches(" COLLATE \"[^\"]+\"") ? column.extras() : "",
                "");
    }

    @Override
    public SchemaWriter openSchemaWriter() {
        return new PgSchemaWriter(openSilent(), link.isOnThisMachine());
    }

    @Override
    public void remove() {
        if (link.control.test("SELECT to_regnamespace(" + SQL.literal(schema) + ") IS NOT NULL")) {
            try (Session session = openSilent()) {
                PgCatalog.batches(session.texts(
                                "SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND relnamespace = "
                                        + SQL.literal(schema) + "::regnamespace"))
                        .forEach(batch -> session.execute("DROP TABLE IF EXISTS " + String.join(", ", batch)));
                session.execute("DROP SCHEMA IF EXISTS " + SQL.quote(schema));
            }
        }
    }

    /** The check lets a user without the right through only where there is nothing to silence. */
    private Session openSilent() {
        Session session = link.open();
        session.denials("SET session_replication_role = replica");
        return session;
    }
}
