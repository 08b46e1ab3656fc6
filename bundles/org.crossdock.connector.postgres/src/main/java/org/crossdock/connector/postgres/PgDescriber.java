package org.crossdock.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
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

    /** Whether a catalog row needs a function or the like that a new database would lack. */
    private static final String NEEDS_CODE =
            "EXISTS (SELECT FROM pg_depend WHERE classid = '%s'::regclass AND objid = %s AND refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass, 'pg_opclass'::regclass, 'pg_ts_config'::regclass))";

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
                       relrowsecurity, EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid)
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
        Table table = new Table(
                new TableName(row.getString(2), row.getString(3)),
                PostgresConnector.ENGINE,
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                row.getString(4),
                row.getString(5),
                new ArrayList<>());
        if (PgCatalog.isPartitioned(table)) {
            table.omissions().add("its partitioning; the rows of all partitions go into one table");
        }
        if (row.getBoolean(6)) {
            table.omissions().add("its row security policies");
        }
        if (row.getBoolean(7)) {
            table.omissions().add("its inheritance");
        }
        return tables.put(row.getLong(1), table) == null;
    }

    private void readColumns(String oids) {
        session.query(this::addColumn, """
                SELECT a.attrelid, a.attname, format_type(b.oid, b.modifier) AS declaration, NOT a.attnotnull AS nullable,
                       coalesce(pg_get_expr(d.adbin, d.adrelid), '') AS filler, a.attidentity, a.attgenerated, %s AS needs_code,
                       coalesce(col_description(a.attrelid, a.attnum), '') AS comment, t.typtype = 'e' AS is_enum,
                       ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid IN (t.oid, t.typelem) ORDER BY enumsortorder) AS labels,
                       CASE WHEN a.attcollation <> t.typcollation THEN ' COLLATE ' || a.attcollation::regcollation ELSE '' END AS collation,
                       CASE WHEN b.oid <> a.atttypid THEN a.atttypid::regtype::text ELSE '' END AS domain,
                       EXISTS (SELECT FROM pg_constraint WHERE conrelid = a.attrelid AND contype = 'p' AND a.attnum = ANY (conkey)) AS in_key
                FROM pg_attribute a LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
                CROSS JOIN LATERAL (
                  WITH RECURSIVE base(oid, modifier, depth) AS (SELECT a.atttypid, a.atttypmod, 0 UNION ALL
                    SELECT typbasetype, typtypmod, depth + 1 FROM base JOIN pg_type USING (oid) WHERE typtype = 'd')
                  SELECT * FROM base ORDER BY depth DESC LIMIT 1) b
                JOIN pg_type t ON t.oid = b.oid
                WHERE a.attrelid = %s AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attrelid, a.attnum""".formatted(NEEDS_CODE.formatted("pg_attrdef", "d.oid"), oids));
    }

    private boolean addColumn(ResultSet row) throws SQLException {
        Table table = tableOf(row);
        String name = row.getString("attname");
        if (!row.getString("domain").isEmpty()) {
            table.omissions()
                    .add("the domain " + row.getString("domain") + " of column " + name + ", which gets its base type");
        }
        String identity = row.getString("attidentity").trim();
        // Rows could not be updated in a column that is always generated, unless it is the key.
        String extras = identity.isEmpty()
                ? row.getString("collation")
                : " GENERATED " + (identity.equals("a") && row.getBoolean("in_key") ? "ALWAYS" : "BY DEFAULT")
                        + " AS IDENTITY";
        return table.columns()
                .add(new Column(
                        name,
                        typeOf(row),
                        row.getString("declaration"),
                        row.getBoolean("nullable"),
                        identity.isEmpty() ? fillerOf(row, table) : new Filler.Serial(),
                        extras,
                        row.getString("comment")));
    }

    private ValueType typeOf(ResultSet row) throws SQLException {
        ValueType type = PgTypes.parse(row.getString("declaration"));
        List<String> labels = texts(row, "labels");
        if (row.getBoolean("is_enum") || !labels.isEmpty()) {
            return new ValueType(row.getBoolean("is_enum") ? Kind.ENUM : Kind.OTHER, 0, 0, labels);
        }
        // An interval can take any duration, but may hold months, which no duration says.
        return type.kind() == Kind.DURATION && (sameEngine || !ofTarget) ? ValueType.of(Kind.OTHER) : type;
    }

    private Filler fillerOf(ResultSet row, Table table) throws SQLException {
        String sql = row.getString("filler");
        String generated = row.getString("attgenerated").trim();
        boolean needsCode = row.getBoolean("needs_code");
        if (!generated.isEmpty() && (ofTarget || sameEngine && !needsCode)) {
            return new Filler.Computed(
                    "GENERATED ALWAYS AS (" + sql + ") " + (generated.equals("s") ? "STORED" : "VIRTUAL"));
        }
        if (SERIAL.matcher(sql).matches()) {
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
        if (!sameEngine && constant.matches()) {
            return new Filler.Constant(
                    constant.group(1) != null
                            ? constant.group(1).replace("''", "'")
                            : sql.replace("true", "1").replace("false", "0"));
        }
        return !sameEngine && NOW.matcher(sql).matches() ? new Filler.Now() : new Filler.Expression(sql);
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
                WHERE i.indrelid = %s AND i.indisvalid ORDER BY i.indisreplident DESC, c.relname""".formatted(NEEDS_CODE.formatted("pg_class", "i.indexrelid"), oids));
    }

    private boolean addIndex(ResultSet row) throws SQLException {
        boolean portable = row.getBoolean("portable");
        boolean needsCode = row.getBoolean("needs_code") && !ofTarget;
        if (needsCode && !portable) {
            return tableOf(row)
                    .omissions()
                    .add("index " + row.getString("relname") + ", which needs a routine or an extension");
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
                .add(new Index(
                        row.getString("relname"), kind, parts, portable, needsCode ? "" : row.getString("definition")));
    }

    private void readConstraints(String oids) {
        String columns =
                "ARRAY(SELECT attname::text FROM unnest(k.%skey) WITH ORDINALITY p(number, place) JOIN pg_attribute ON attrelid = k.%<srelid AND attnum = number ORDER BY place)";
        session.query(this::addConstraint, """
                SELECT k.conrelid, k.conname, k.contype, pg_get_constraintdef(k.oid) AS definition, k.convalidated, %s AS needs_code,
                       %s AS columns, %s AS parent_columns, n.nspname, c.relname, k.confupdtype, k.confdeltype, k.condeferrable, k.condeferred
                FROM pg_constraint k LEFT JOIN pg_class c ON c.oid = k.confrelid LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE k.conrelid = %s AND k.contype IN ('c', 'f') AND k.conparentid = 0 ORDER BY k.conname""".formatted(
                        NEEDS_CODE.formatted("pg_constraint", "k.oid"),
                        columns.formatted("con"),
                        columns.formatted("conf"),
                        oids));
    }

    private boolean addConstraint(ResultSet row) throws SQLException {
        Table table = tableOf(row);
        String name = row.getString("conname");
        if (row.getString("contype").equals("f")) {
            String extras = (row.getBoolean("condeferrable") ? " DEFERRABLE" : "")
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
            return table.omissions().add("check " + name + ", which needs a routine or is not validated");
        }
        return table.checks().add("CONSTRAINT " + SQL.quote(name) + " " + row.getString("definition"));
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
