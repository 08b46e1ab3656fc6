package org.crossdock.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.crossdock.connector.jdbc.CheckReader;
import org.crossdock.connector.jdbc.Porting;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Formula;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.schema.ValueType.Kind;

/** Reads the shapes of many tables in four queries. */
final class PgDescriber {
    private static final Pattern SERIAL = Pattern.compile("nextval\\(+'[^']+'(::text\\))?::regclass\\)");
    private static final Pattern NOW = Pattern.compile("(?i)now\\(\\)|(CURRENT_|LOCAL)TIMESTAMP(\\(\\d\\))?");
    private static final Pattern CONSTANT =
            Pattern.compile("'((?:[^']|'')*+)'::[\\w .\"]+|(\\d+(?:\\.\\d+)?|true|false)");

    /** Whether a catalog row needs a routine or the like. Between PostgreSQL servers, {@link PgObjects} then carries it. */
    private static final String NEEDS_CODE =
            "EXISTS (SELECT FROM pg_depend WHERE classid = '%s'::regclass AND objid = %s AND refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass, 'pg_opclass'::regclass, 'pg_ts_config'::regclass))";

    static final String INDEX_NEEDS_CODE = NEEDS_CODE.formatted("pg_class", "i.indexrelid");
    static final String CHECK_NEEDS_CODE = NEEDS_CODE.formatted("pg_constraint", "k.oid");
    static final String DEFAULT_NEEDS_CODE = "(" + NEEDS_CODE.formatted("pg_attrdef", "d.oid")
            + " OR EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid AND refclassid = 'pg_class'::regclass AND refobjid <> d.adrelid))";

    /**
     * Whether the constraint k has a form of version 18 that no description can give: a NOT NULL that does not bind all rows, or
     * a foreign key that is temporal or not enforced. {@link PgObjects} carries those too.
     */
    static final String STANDS_APART = """
            (k.contype = 'n' AND (NOT k.convalidated OR k.connoinherit)
              OR k.contype = 'f' AND (to_jsonb(k) @> '{"conperiod": true}' OR to_jsonb(k) @> '{"conenforced": false}'))""";

    /** The sequences that belong to a table's column and simply fill it. */
    static final String SERIAL_SEQUENCES = """
            SELECT objid AS sequence, refobjid AS relation, refobjsubid AS attnum, deptype = 'i' AS identity
            FROM pg_depend JOIN pg_sequence ON classid = 'pg_class'::regclass AND objid = seqrelid JOIN pg_class o ON o.oid = refobjid
            LEFT JOIN pg_attrdef ON adrelid = refobjid AND adnum = refobjsubid
            WHERE refclassid = classid AND (deptype = 'i' OR deptype = 'a' AND o.relkind IN ('r', 'p') AND NOT o.relispartition
              AND pg_get_expr(adbin, adrelid) = 'nextval(''' || replace(objid::regclass::text, '''', '''''') || '''::regclass)')""";

    /** A bound that is only that of the sequence's type is left unsaid, so that it grows with a wider column. */
    static final String SEQUENCE_OPTIONS = """
            concat('START ', seqstart, ' INCREMENT ', seqincrement, ' CACHE ', seqcache, CASE WHEN seqcycle THEN ' CYCLE' END,
              CASE WHEN seqincrement > 0 OR seqmin <> -(2::numeric ^ (8 * (SELECT typlen FROM pg_type WHERE oid = seqtypid) - 1)) THEN ' MINVALUE ' || seqmin END,
              CASE WHEN seqincrement < 0 OR seqmax <> 2::numeric ^ (8 * (SELECT typlen FROM pg_type WHERE oid = seqtypid) - 1) - 1 THEN ' MAXVALUE ' || seqmax END)""";

    private final Session session;
    private final Collection<TableName> names;
    private final boolean sameEngine;
    private final boolean ofTarget;
    private final Map<Long, Table> tables = new LinkedHashMap<>();

    PgDescriber(Session session, Collection<TableName> names, boolean sameEngine, boolean ofTarget) {
        this.session = session;
        this.names = names;
        this.sameEngine = sameEngine;
        this.ofTarget = ofTarget;
    }

    List<Table> tables() {
        session.query(this::addTable, """
                SELECT c.oid, nspname, relname, coalesce('PARTITION BY ' || pg_get_partkeydef(c.oid), ''), coalesce(obj_description(c.oid, 'pg_class'), ''),
                       relrowsecurity, ARRAY(SELECT unnest(ARRAY[s.nspname, p.relname]::text[]) FROM pg_inherits JOIN pg_class p ON p.oid = inhparent
                         JOIN pg_namespace s ON s.oid = p.relnamespace WHERE inhrelid = c.oid AND NOT c.relispartition ORDER BY inhseqno) AS parents
                FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p') AND c.oid IN %s""".formatted(SQL.oids(names)));
        if (!tables.isEmpty()) {
            String oids = tables.keySet().stream().map(String::valueOf).collect(joining(",", "ANY ('{", "}'::oid[])"));
            readColumns(oids);
            readIndexes(oids);
            readConstraints(oids);
        }
        return List.copyOf(tables.values());
    }

    private boolean addTable(ResultSet row) throws SQLException {
        List<String> lineage = texts(row, "parents");
        List<TableName> parents = IntStream.range(0, lineage.size() / 2)
                .mapToObj(i -> new TableName(lineage.get(2 * i), lineage.get(2 * i + 1)))
                .toList();
        Table table = new Table(
                new TableName(row.getString(2), row.getString(3)),
                PostgresConnector.ENGINE,
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new Inheritance(sameEngine ? parents : List.of(), new HashSet<>(), new HashSet<>()),
                row.getString(4),
                row.getString(5),
                new ArrayList<>());
        if (!sameEngine && PgCatalog.isPartitioned(table)) {
            table.omissions().add("its partitioning; the rows of all partitions go into one table");
        }
        if (!sameEngine && row.getBoolean(6)) {
            table.omissions().add("its row security policies");
        }
        if (!sameEngine && !parents.isEmpty()) {
            table.omissions().add("its inheritance");
        }
        return tables.put(row.getLong(1), table) == null;
    }

    private void readColumns(String oids) {
        session.query(this::addColumn, """
                SELECT a.attrelid, a.attname, format_type(b.oid, b.modifier) AS declaration,
                       NOT a.attnotnull OR EXISTS (SELECT FROM pg_constraint k WHERE conrelid = a.attrelid AND contype = 'n' AND conkey[1] = a.attnum AND %s) AS nullable,
                       coalesce(pg_get_expr(d.adbin, d.adrelid), '') AS filler, a.attidentity, a.attgenerated, %s AS needs_code,
                       coalesce(col_description(a.attrelid, a.attnum), '') AS comment, t.typtype = 'e' AS is_enum,
                       ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid IN (t.oid, t.typelem) ORDER BY enumsortorder) AS labels,
                       CASE WHEN a.attcollation <> (SELECT typcollation FROM pg_type WHERE oid = a.atttypid) THEN ' COLLATE ' || a.attcollation::regcollation ELSE '' END AS collation,
                       CASE WHEN b.oid <> a.atttypid THEN a.atttypid::regtype::text ELSE '' END AS domain, a.attislocal,
                       s.relname AS sequence, seqtypid::regtype AS sequence_type, %s AS sequence_options,
                       EXISTS (SELECT FROM pg_constraint WHERE conrelid = a.attrelid AND contype = 'p' AND a.attnum = ANY (conkey)) AS in_key
                FROM pg_attribute a LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
                CROSS JOIN LATERAL (
                  WITH RECURSIVE base(oid, modifier, depth) AS (SELECT a.atttypid, a.atttypmod, 0 UNION ALL
                    SELECT typbasetype, typtypmod, depth + 1 FROM base JOIN pg_type USING (oid) WHERE typtype = 'd')
                  SELECT * FROM base ORDER BY depth DESC LIMIT 1) b
                JOIN pg_type t ON t.oid = b.oid
                LEFT JOIN (%s) serial ON relation = a.attrelid AND serial.attnum = a.attnum
                LEFT JOIN pg_sequence ON seqrelid = sequence LEFT JOIN pg_class s ON s.oid = sequence
                WHERE a.attrelid = %s AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attrelid, a.attnum""".formatted(
                        STANDS_APART, DEFAULT_NEEDS_CODE, SEQUENCE_OPTIONS, SERIAL_SEQUENCES, oids));
    }

    private boolean addColumn(ResultSet row) throws SQLException {
        Table table = tableOf(row);
        String name = row.getString("attname");
        String domain = row.getString("domain");
        if (!row.getBoolean("attislocal")) {
            table.inheritance().columns().add(name);
        }
        if (!sameEngine && !domain.isEmpty()) {
            table.omissions().add("the domain " + domain + " of column " + name + ", which gets its base type");
        }
        String identity = row.getString("attidentity").trim();
        // Rows could not be updated in a column that is always generated, unless it is the key; others become so later.
        String extras = identity.isEmpty()
                ? row.getString("collation")
                : " GENERATED " + (identity.equals("a") && row.getBoolean("in_key") ? "ALWAYS" : "BY DEFAULT")
                        + " AS IDENTITY";
        return table.columns()
                .add(new Column(
                        name,
                        typeOf(row),
                        sameEngine && !domain.isEmpty() ? domain : row.getString("declaration"),
                        row.getBoolean("nullable"),
                        fillerOf(row, table),
                        extras,
                        row.getString("comment")));
    }

    private ValueType typeOf(ResultSet row) throws SQLException {
        ValueType type = PgTypes.parse(row.getString("declaration"));
        List<String> labels = texts(row, "labels");
        if (row.getBoolean("is_enum") || !labels.isEmpty()) {
            return new ValueType(row.getBoolean("is_enum") ? Kind.ENUM : Kind.OTHER, 0, 0, labels);
        }
        if (ofTarget && !sameEngine && Postgis.isGeometry(row.getString("declaration"))) {
            return ValueType.SPATIAL;
        }
        // An interval can take any duration, but may hold months, which no duration says.
        return type.kind() == Kind.DURATION && (sameEngine || !ofTarget) ? ValueType.of(Kind.OTHER) : type;
    }

    private Filler fillerOf(ResultSet row, Table table) throws SQLException {
        String sql = row.getString("filler");
        String generated = row.getString("attgenerated").trim();
        boolean needsCode = row.getBoolean("needs_code");
        if (!generated.isEmpty() && (ofTarget || sameEngine)) {
            return new Filler.Computed(
                    "GENERATED ALWAYS AS (" + sql + ") " + (generated.equals("s") ? "STORED" : "VIRTUAL"));
        }
        if (sameEngine && row.getString("sequence") != null) {
            return new Filler.Serial(
                    row.getString("sequence"), row.getString("sequence_type"), row.getString("sequence_options"));
        }
        if (sameEngine) {
            return needsCode || sql.isEmpty() ? Filler.NONE : new Filler.Expression(sql);
        }
        if (!row.getString("attidentity").isBlank() || SERIAL.matcher(sql).matches()) {
            return new Filler.Serial();
        }
        if (!generated.isEmpty() || needsCode || sql.contains("nextval(")) {
            table.omissions().add("the expression of column " + row.getString("attname") + "; its values are copied");
            return Filler.NONE;
        }
        if (sql.isEmpty() || sql.startsWith("NULL::")) {
            return Filler.NONE;
        }
        Matcher constant = CONSTANT.matcher(sql);
        if (constant.matches()) {
            return new Filler.Constant(
                    constant.group(1) != null
                            ? constant.group(1).replace("''", "'")
                            : sql.replace("true", "1").replace("false", "0"));
        }
        return NOW.matcher(sql).matches() ? new Filler.Now() : new Filler.Expression(sql);
    }

    /** The replica identity comes first, so that it is the key of a table with no primary key. */
    private void readIndexes(String oids) {
        session.query(this::addIndex, """
                SELECT i.indrelid, c.relname, i.indisprimary, i.indisunique OR i.indisexclusion AS constrains, %s AS needs_code,
                       coalesce(pg_get_constraintdef(k.oid), substring(pg_get_indexdef(i.indexrelid)
                         FROM position(i.indrelid::regclass || ' USING ' IN pg_get_indexdef(i.indexrelid)) + length(i.indrelid::regclass::text) + 1)) AS definition,
                       ARRAY(SELECT attname::text FROM unnest(i.indkey[0:i.indnkeyatts - 1]) WITH ORDINALITY p(number, place)
                             JOIN pg_attribute ON attrelid = i.indrelid AND attnum = number ORDER BY place) AS columns,
                       i.indoption::text AS options,
                       m.amname = 'btree' AND i.indexprs IS NULL AND i.indpred IS NULL AND i.indimmediate AND NOT i.indisexclusion AS portable
                FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
                LEFT JOIN pg_constraint k ON k.conindid = i.indexrelid AND k.conrelid = i.indrelid AND k.contype IN ('p', 'u', 'x')
                WHERE i.indrelid = %s AND i.indisvalid ORDER BY i.indisreplident DESC, c.relname""".formatted(INDEX_NEEDS_CODE, oids));
    }

    private boolean addIndex(ResultSet row) throws SQLException {
        boolean portable = row.getBoolean("portable");
        if (row.getBoolean("needs_code") && !row.getBoolean("constrains") && sameEngine && !ofTarget) {
            return false;
        }
        List<String> columns = texts(row, "columns");
        String[] options = row.getString("options").split(" ", -1);
        List<Index.Part> parts = IntStream.range(0, columns.size())
                .mapToObj(i -> new Index.Part(columns.get(i), (Integer.parseInt(options[i]) & 1) != 0))
                .toList();
        Index.Kind kind = row.getBoolean("indisprimary")
                ? Index.Kind.PRIMARY
                : row.getBoolean("constrains") ? Index.Kind.UNIQUE : Index.Kind.PLAIN;
        return tableOf(row)
                .indexes()
                .add(new Index(row.getString("relname"), kind, parts, portable, row.getString("definition")));
    }

    private void readConstraints(String oids) {
        String columns =
                "ARRAY(SELECT attname::text FROM unnest(k.%skey) WITH ORDINALITY p(number, place) JOIN pg_attribute ON attrelid = k.%<srelid AND attnum = number ORDER BY place)";
        session.query(this::addConstraint, """
                SELECT k.conrelid, k.conname, k.contype, pg_get_constraintdef(k.oid) AS definition, k.convalidated, %s AS apart, %s AS needs_code,
                       %s AS columns, %s AS parent_columns, n.nspname, c.relname, k.confupdtype, k.confdeltype, k.condeferrable, k.condeferred,
                       k.conislocal, k.confmatchtype = 'f' AS match_full, substring(pg_get_constraintdef(k.oid) FROM 'ON DELETE SET \\w+( \\(.*\\))') AS set_columns
                FROM pg_constraint k LEFT JOIN pg_class c ON c.oid = k.confrelid LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE k.conrelid = %s AND (k.contype IN ('c', 'f') OR %1$s) AND k.conparentid = 0 ORDER BY k.conname""".formatted(
                        STANDS_APART, CHECK_NEEDS_CODE, columns.formatted("con"), columns.formatted("conf"), oids));
    }

    private boolean addConstraint(ResultSet row) throws SQLException {
        Table table = tableOf(row);
        String name = row.getString("conname");
        if (row.getBoolean("apart")) {
            return !sameEngine
                    && table.omissions().add("constraint " + name + ", which is temporal or does not bind every row");
        }
        if (row.getString("contype").equals("f")) {
            if (!sameEngine && row.getString("set_columns") != null) {
                return table.omissions().add("foreign key " + name + ", which sets only some of its columns");
            }
            String extras = (row.getBoolean("match_full") ? Porting.MATCH_FULL : "")
                    + Objects.toString(row.getString("set_columns"), "")
                    + (row.getBoolean("condeferrable") ? " DEFERRABLE" : "")
                    + (row.getBoolean("condeferred") ? " INITIALLY DEFERRED" : "")
                    + (row.getBoolean("convalidated") ? "" : " NOT VALID");
            return table.foreignKeys()
                    .add(new ForeignKey(
                            name,
                            texts(row, "columns"),
                            new TableName(row.getString("nspname"), row.getString("relname")),
                            texts(row, "parent_columns"),
                            action(row.getString("confupdtype")),
                            action(row.getString("confdeltype")),
                            extras));
        }
        if (row.getBoolean("needs_code") || !row.getBoolean("convalidated")) {
            return !sameEngine
                    && table.omissions().add("check " + name + ", which needs a routine or is not validated");
        }
        if (!row.getBoolean("conislocal")) {
            table.inheritance().checks().add(name);
        }
        String definition = row.getString("definition");
        return table.checks()
                .add(new Check(
                        name,
                        "CONSTRAINT " + SQL.quote(name) + " " + definition,
                        sameEngine ? Optional.empty() : formula(table, definition)));
    }

    /** A database's own collation always tells different characters apart, but a column's need not. */
    private static Optional<Formula> formula(Table table, String definition) {
        return CheckReader.read(
                definition.substring("CHECK".length()),
                table.columns().stream()
                        .collect(Collectors.toMap(
                                Column::name,
                                column -> CheckReader.Sort.of(
                                        column.type(), !column.extras().contains("COLLATE")))),
                false);
    }

    private static ForeignKey.Action action(String code) {
        return switch (code) {
            case "r" -> ForeignKey.Action.RESTRICT;
            case "c" -> ForeignKey.Action.CASCADE;
            case "n" -> ForeignKey.Action.SET_NULL;
            case "d" -> ForeignKey.Action.SET_DEFAULT;
            default -> ForeignKey.Action.NO_ACTION;
        };
    }

    private Table tableOf(ResultSet row) throws SQLException {
        return requireNonNull(tables.get(row.getLong(1)));
    }

    private static List<String> texts(ResultSet row, String column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }
}
