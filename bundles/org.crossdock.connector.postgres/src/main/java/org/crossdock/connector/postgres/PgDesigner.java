package org.crossdock.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Names;
import org.crossdock.connector.jdbc.Porting;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlStateStore;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.schema.ValueType.Kind;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.spi.target.TableMapping;

/** Designs and checks PostgreSQL tables. */
final class PgDesigner implements TableDesigner {
    private static final Pattern IMPOSSIBLE_DATE = Pattern.compile("(0000-|\\d{4}-00|\\d{4}-\\d\\d-00).*");

    private final Session session;
    private final PgRelocation relocation;

    private final Names.Promises promises;

    PgDesigner(Session session, Names.Promises promises) {
        this.promises = promises;
        this.session = session;
        relocation = new PgRelocation(session);
    }

    @Override
    public String engine() {
        return PostgresConnector.ENGINE;
    }

    @Override
    public List<Table> design(List<Table> tables, Object source) {
        // Tables, indexes and types share the names of a schema, with each other and with whatever else is in it.
        Map<TableName, Table> byName = Table.byName(tables);
        Names names = new Names(PgDialect.NAME_BYTES, promises, source);
        List<TableName> ours = tables.stream().map(Table::name).toList();
        ours.forEach(table -> names.claim(table.namespace(), "", table.name()));
        String namespaces = SQL.array(ours.stream().map(TableName::namespace).distinct());
        session.query(row -> List.of(row.getString(1), row.getString(2), row.getString(3)), """
                SELECT nspname, coalesce(o.relname, ''), c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace LEFT JOIN pg_index i ON i.indexrelid = c.oid
                LEFT JOIN pg_depend d ON relkind = 'S' AND classid = c.tableoid AND objid = c.oid AND refclassid = classid
                LEFT JOIN pg_class o ON o.oid = coalesce(i.indrelid, d.refobjid) WHERE nspname = ANY (%s)""".formatted(namespaces))
                .forEach(held -> names.reserve(held.get(0), held.get(1), held.get(2)));
        Map<List<Object>, String> enumerations = existingEnumerations(namespaces, names);
        return tables.stream()
                .map(table -> named(
                        table.engine().equals(engine()) ? table : ported(table, byName, names, enumerations), names))
                .toList();
    }

    /** For each table and column, the type that it has. A type keeps its name when they are renamed. */
    private Map<List<Object>, String> existingEnumerations(String namespaces, Names names) {
        Map<List<Object>, String> types = new HashMap<>();
        session.query(
                row -> {
                    TableName type = new TableName(row.getString(4), row.getString(5));
                    names.reserve(type.namespace(), "", type.name());
                    return types.put(
                                    List.of(new TableName(row.getString(1), row.getString(2)), row.getString(3)),
                                    SQL.quote(type))
                            == null;
                },
                """
                SELECT n.nspname, relname, attname, s.nspname, typname FROM pg_type t JOIN pg_namespace s ON s.oid = typnamespace
                JOIN pg_depend ON refclassid = t.tableoid AND refobjid = t.oid AND classid = 'pg_class'::regclass
                JOIN pg_attribute ON attrelid = objid AND attnum = objsubid JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
                WHERE typtype = 'e' AND (n.nspname = ANY (%s) OR s.nspname = ANY (%1$s))""".formatted(namespaces));
        return types;
    }

    private Table ported(Table source, Map<TableName, Table> all, Names names, Map<List<Object>, String> enumerations) {
        Table table = Porting.keepKeys(
                Porting.port(source, engine(), column -> port(source.name(), column, names, enumerations)),
                key -> isPossible(key, requireNonNull(all.get(key.parent()))));
        return Porting.keepChecks(
                table,
                formula -> true,
                (name, formula) -> Porting.check(
                        SQL, names.claim(table.name().toString(), table.name().name(), name), formula, "::numeric"));
    }

    /** A key must refer to unique columns, and each enumeration is a type of its own. */
    private static boolean isPossible(ForeignKey key, Table parent) {
        return hasUnique(parent, key.parentColumns())
                && parent.columns().stream()
                        .noneMatch(column -> column.type().kind() == Kind.ENUM
                                && key.parentColumns().contains(column.name()));
    }

    static boolean hasUnique(Table table, List<String> columns) {
        return table.indexes().stream()
                .anyMatch(index -> index.portable()
                        && index.kind() != Index.Kind.PLAIN
                        && Set.copyOf(index.columns()).equals(Set.copyOf(columns)));
    }

    private Column port(TableName table, Column column, Names names, Map<List<Object>, String> enumerations) {
        ValueType type = column.type();
        Optional<String> geometry = type.equals(ValueType.SPATIAL) ? Postgis.geometry(session) : Optional.empty();
        if (geometry.isPresent()) {
            return new Column(
                    column.name(), type, geometry.get(), column.nullable(), Filler.NONE, "", column.comment());
        }
        boolean enumerated = type.kind() == Kind.ENUM && type.labels().stream().allMatch(PgDesigner::fits);
        String declaration = enumerated
                ? enumerations.computeIfAbsent(
                        List.of(table, column.name()),
                        unknown -> SQL.quote(new TableName(
                                table.namespace(),
                                names.claim(table.namespace(), "enum", table.name() + "_" + column.name()))))
                : PgTypes.declare(type);
        boolean impossible = column.filler() instanceof Filler.Constant constant
                && (constant.text().contains("\0")
                        || !type.isText()
                                && IMPOSSIBLE_DATE.matcher(constant.text()).matches());
        return new Column(
                column.name(),
                enumerated ? PgEnums.own(type) : PgTypes.parse(declaration),
                declaration,
                column.nullable(),
                impossible ? Filler.NONE : column.filler(),
                "",
                column.comment());
    }

    private static Table named(Table table, Names names) {
        TableName name = table.name();
        List<Index> indexes = table.indexes().stream()
                .map(index -> index.withName(names.claim(
                        name.namespace(),
                        name.name(),
                        index.name().equals("PRIMARY") ? name.name() + "_pkey" : index.name())))
                .toList();
        indexes.stream()
                .filter(index -> index.kind() != Index.Kind.PLAIN)
                .forEach(index -> names.claim(name.toString(), name.name(), index.name()));
        List<ForeignKey> keys = table.foreignKeys().stream()
                .map(key -> Porting.named(key, names.claim(name.toString(), name.name(), key.name()), key.extras()))
                .toList();
        List<Column> columns = table.columns().stream()
                .map(column -> column.filler() instanceof Filler.Serial serial
                        ? column.withFiller(new Filler.Serial(
                                names.claim(
                                        name.namespace(),
                                        name.name(),
                                        serial.sequence().isEmpty()
                                                ? name.name() + "_" + column.name() + "_seq"
                                                : serial.sequence()),
                                serial.declaration(),
                                serial.options()))
                        : column)
                .toList();
        return table.moved(name, keys).withIndexes(indexes).withColumns(columns);
    }

    @Override
    public String relocate(String sql, Map<TableName, TableName> moves) {
        return relocation.apply(sql, moves);
    }

    @Override
    public Optional<String> obstacle(SchemaObject object) {
        return object.kind() == SchemaObject.Kind.EXTENSION
                        && !session.test("SELECT true FROM pg_available_extensions WHERE name = "
                                + SQL.literal(object.id().name().name()))
                ? Optional.of("which is not installed on the target's server")
                : Optional.empty();
    }

    @Override
    public boolean loadsInAnyOrder() {
        return true;
    }

    @Override
    public boolean silencesTriggers() {
        return PgRowWriter.maySilenceTriggers(session);
    }

    private static boolean fits(String name) {
        return name.getBytes(UTF_8).length <= PgDialect.NAME_BYTES;
    }

    @Override
    public List<String> statements(Table table) {
        return Stream.concat(
                        table.columns().stream()
                                .filter(column -> PgDdl.enumeration(column).isPresent())
                                .map(PgDdl::createEnumeration)
                                .distinct(),
                        PgDdl.all(table).stream())
                .toList();
    }

    @Override
    public Optional<ValueType> typeOf(String declaration) {
        return Optional.of(PgTypes.parse(declaration.strip().toLowerCase(Locale.ROOT)))
                .filter(type -> type.kind() != Kind.OTHER);
    }

    @Override
    public List<Problem> check(List<TableMapping> tables, boolean streams) {
        List<Problem> problems = new ArrayList<>();
        List<Table> targets = tables.stream().map(TableMapping::target).toList();
        targets.forEach(
                table -> problems.addAll(Porting.checkNames(table, PgDesigner::fits, name -> name, "63 bytes")));
        String oids = SQL.oids(targets.stream().map(Table::name).toList());
        List<Table> own = tables.stream()
                .filter(table -> !table.adopted())
                .map(TableMapping::target)
                .toList();
        if (session.test("SELECT current_setting('transaction_read_only')::boolean")) {
            problems.add(
                    new Problem(Problem.Code.UNWRITABLE, "The target", "It is read-only.", "Name the primary server."));
        }
        session.texts("SELECT oid::regclass FROM pg_class WHERE relkind NOT IN ('r', 'p') AND oid IN " + oids)
                .forEach(name -> problems.add(new Problem(
                        Problem.Code.SCHEMA,
                        name,
                        "The target has something of this name that is not a table.",
                        "Drop it, or route the table to another name.")));
        if (streams) {
            session.texts(
                            "SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND relpersistence = 'u' AND coalesce(pg_partition_root(oid), oid) IN "
                                    + oids)
                    .forEach(name -> problems.add(new Problem(
                                    Problem.Code.SCHEMA,
                                    name,
                                    "The target table is unlogged, so a crash of the target would empty it unnoticed.",
                                    "Have the target log it.")
                            .fixedBy("ALTER TABLE " + name + " SET LOGGED")));
        }
        problems.addAll(unwritable(oids));
        session.texts("""
                SELECT s FROM unnest(%s) s LEFT JOIN pg_namespace n ON nspname = s
                WHERE NOT coalesce(has_schema_privilege(n.oid, 'CREATE'), has_database_privilege(current_database(), 'CREATE'))""".formatted(SQL.array(Stream.concat(
                                Stream.of(SqlStateStore.SCHEMA),
                                own.stream().map(table -> table.name().namespace()))
                        .distinct())))
                .forEach(schema -> problems.add(new Problem(
                                Problem.Code.PRIVILEGE,
                                "Schema " + schema,
                                "The user may not create it, or tables in it, on the target.",
                                "Grant CREATE on the schema, or on the database if the schema does not exist.")
                        .fixedBy(new PgFixes(session).createIn(schema))));
        problems.addAll(missingTypes(own));
        problems.addAll(checkTriggers(
                oids,
                streams
                        && targets.stream()
                                .anyMatch(table -> !table.foreignKeys().isEmpty())));
        return problems;
    }

    private List<Problem> unwritable(String oids) {
        return session
                .texts(
                        "SELECT c.oid::regclass FROM pg_class c, unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) p WHERE NOT has_table_privilege(c.oid, p) AND c.oid IN "
                                + oids + " GROUP BY 1")
                .stream()
                .map(name -> new Problem(
                                Problem.Code.PRIVILEGE,
                                name,
                                "The user may not read and write this target table.",
                                "Grant it that on the target.")
                        .fixedBy(new PgFixes(session).access("SELECT, INSERT, UPDATE, DELETE", name)))
                .toList();
    }

    private List<Problem> checkTriggers(String oids, boolean streamsIntoForeignKeys) {
        String actors = """
                SELECT noun || ' ' || quote_ident(name) || ' of ' || relation::regclass, format('ALTER TABLE %%s DISABLE %%s %%I', relation::regclass, upper(noun), name)
                FROM (SELECT 'trigger', tgname, tgrelid, tgenabled FROM pg_trigger UNION ALL SELECT 'rule', rulename, ev_class, ev_enabled FROM pg_rewrite) a(noun, name, relation, enabled)
                WHERE coalesce(pg_partition_root(relation), relation) IN %s AND enabled IN""".formatted(oids);
        List<Problem> problems = new ArrayList<>();
        session.query(row -> List.of(row.getString(1), row.getString(2)), actors + " ('A', 'R')")
                .forEach(actor -> problems.add(new Problem(
                                Problem.Code.SCHEMA,
                                "The target's " + actor.get(0),
                                "It is enabled for replicas too, so it would act on migrated rows.",
                                "Disable it until the migration is over.")
                        .fixedBy(actor.get(1))));
        if ((streamsIntoForeignKeys || !session.texts(actors + " ('O') LIMIT 1").isEmpty()) && !silencesTriggers()) {
            problems.add(new Problem(
                            Problem.Code.PRIVILEGE,
                            "The target",
                            "Its triggers and foreign keys must not act on migrated rows, and the user may not set session_replication_role.",
                            "Give it that right on the target. Before PostgreSQL 15 only a superuser has it.")
                    .fixedBy(new PgFixes(session).silenceTriggers()));
        }
        return problems;
    }

    /** Of the built-in ones, which an older server may lack. The others are objects. */
    private List<Problem> missingTypes(List<Table> tables) {
        Map<String, String> users = new LinkedHashMap<>();
        for (Table table : tables) {
            table.columns().stream()
                    .filter(column -> column.type().kind() == Kind.OTHER
                            && !column.declaration().contains("."))
                    .forEach(column ->
                            users.putIfAbsent(column.declaration(), table.name() + ", column " + column.name()));
        }
        return session
                .texts("SELECT t FROM unnest(" + SQL.array(users.keySet().stream()) + ") t WHERE to_regtype(t) IS NULL")
                .stream()
                .map(type -> new Problem(
                        Problem.Code.SCHEMA,
                        requireNonNull(users.get(type)),
                        "The target has no type " + type + ".",
                        "Give the column the type text with a column rule."))
                .toList();
    }

    @Override
    public boolean hasRows(TableName table) {
        return Session.unlessDenied(
                () -> session.test("SELECT EXISTS (SELECT FROM " + SQL.quote(table) + ")"), denial -> {
                    CrossdockException.throwIfAny(unwritable(SQL.oids(List.of(table))));
                    throw denial;
                });
    }

    /** The binary form of a user's type, or of one that names a catalog row, may hold object ids of the source. */
    @Override
    public RowFormat copyFormat(TableMapping table) {
        List<Column> from = table.source().stored();
        List<Column> to = table.target().stored();
        boolean alike = table.source().engine().equals(engine())
                && IntStream.range(0, from.size()).allMatch(i -> isAlike(from.get(i), to.get(i)));
        return alike ? RowFormat.NATIVE : RowFormat.VALUES;
    }

    private static boolean isAlike(Column from, Column to) {
        return from.type().kind() == Kind.OTHER
                ? from.declaration().equals(to.declaration())
                        && !from.declaration().matches("(reg|aclitem|.*\\.).*")
                : from.type().equals(to.type())
                        || from.type().kind() == Kind.ENUM && to.type().kind() == Kind.ENUM;
    }
}
