package org.crossdock.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Subscription;

/** Looks at tables in the catalog, by their object ids. It waits for no table's lock unless that table has changed. */
record PgSurveyor(Session session, Subscription subscription) {
    /** A partition that was created as one has a column as old as its row type; attaching rewrites them all. */
    private static final String QUERY = """
            SELECT w.oid, pg_current_snapshot() AS snapshot, coalesce(pg_partition_root(c.oid), c.oid)::oid AS root, nspname, relname,
              concat('1|', c.oid, '|', m.membership, '|',
                md5(concat_ws('/', c.xmin, nspname, m.membership, a.columns, a.versions, p.parts, p.versions, k.constraints, k.versions,
                  ARRAY(SELECT xmin::text FROM pg_description WHERE objoid = c.oid AND classoid = 'pg_class'::regclass ORDER BY objsubid),
                  ARRAY(SELECT xmin::text FROM pg_inherits WHERE inhrelid = c.oid ORDER BY inhseqno),
                  ARRAY(SELECT (SELECT xmin::text FROM pg_sequence WHERE seqrelid = objid) FROM pg_depend
                        WHERE refclassid = 'pg_class'::regclass AND refobjid = c.oid AND classid = refclassid AND refobjsubid > 0 ORDER BY objid))),
                '|', p.aligned::text, '|', a.columns, '||', p.parts, '|', k.constraints) AS memo
            FROM unnest('{%s}'::oid[]) w(oid) LEFT JOIN pg_class c ON c.oid = w.oid LEFT JOIN pg_namespace n ON n.oid = relnamespace,
            LATERAL (
              WITH RECURSIVE tree(oid, link) AS (SELECT c.oid, '0' UNION ALL
                SELECT inhrelid, i.xmin::text FROM tree JOIN pg_inherits i ON inhparent = tree.oid WHERE c.relkind = 'p')
              SELECT array_agg(oid) AS oids, string_agg(version, ' ' ORDER BY oid) AS versions,
                string_agg(concat_ws(':', oid, link, file, (oid = c.oid OR EXISTS (
                  SELECT FROM pg_attribute v JOIN pg_type t ON t.oid = type WHERE attrelid = tree.oid AND attnum > 0 AND v.xmin = t.xmin AND v.cmin = t.cmin))::text), ' ' ORDER BY oid) AS parts,
                bool_and(oid = c.oid OR ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = tree.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum)
                  = ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum)) AS aligned
              FROM tree, LATERAL (SELECT xmin::text, relfilenode, reltype FROM pg_class WHERE oid = tree.oid OFFSET 0) l(version, file, type)) p,
            LATERAL (SELECT coalesce(CASE WHEN NOT bool_or(%s) THEN min(b.xmin::text::bigint << 32 | r.oid::bigint) FILTER (WHERE prrelid = c.oid) END, 0)
                     FROM pg_publication_rel r JOIN pg_publication b ON b.oid = prpubid WHERE prrelid = ANY (p.oids) AND pubname = %s AND %s) m(membership),
            LATERAL (
              SELECT string_agg(t.xmin::text, ' ' ORDER BY attnum) AS versions,
                string_agg(concat(attnum, ':', encode(convert_to(attname::text, 'UTF8'), 'hex'), ':',
                  CASE WHEN attisdropped THEN 'DROPPED' WHEN attgenerated <> '' THEN 'GENERATED' ELSE 'PLAIN' END, ':', v.xmin, ':',
                  coalesce(CASE WHEN atthasdef THEN (SELECT oid FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum) END, 0), ':',
                  atttypid, ':', atttypmod, ':', attlen, ':',
                  CASE WHEN t.oid IS NOT NULL THEN (
                    WITH RECURSIVE nested(id) AS (SELECT t.oid UNION SELECT unnest(ARRAY[typelem, typbasetype] || ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid))
                                                  FROM nested, LATERAL (SELECT * FROM pg_type WHERE oid = id OFFSET 0) y)
                    SELECT string_agg(label, ',' ORDER BY label) FROM nested, LATERAL (SELECT oid || '.' || xmin FROM pg_enum WHERE enumtypid = id OFFSET 0) e(label)) END, ':',
                  'x' || encode(convert_to(CASE WHEN c.relkind <> 'p' THEN array_to_string(attmissingval, '') ELSE (
                    SELECT min(array_to_string(attmissingval, '')) FROM pg_attribute WHERE attrelid = ANY (p.oids) AND attname = v.attname) END, 'UTF8'), 'hex')),
                  ' ' ORDER BY attnum) AS columns
              FROM pg_attribute v LEFT JOIN LATERAL (SELECT oid, xmin FROM pg_type WHERE oid = atttypid AND atttypid >= 16384 OFFSET 0) t ON true
              WHERE attrelid = c.oid AND attnum > 0) a,
            LATERAL (
              SELECT string_agg(encode(convert_to(name, 'UTF8'), 'hex') || ':' || id, ' ' ORDER BY id) AS constraints, string_agg(version, ' ' ORDER BY id) AS versions
              FROM (SELECT 'i' || (SELECT relname FROM pg_class WHERE oid = indexrelid), xmin::text,
                           coalesce((SELECT oid FROM pg_constraint WHERE conrelid = indrelid AND conindid = indexrelid AND contype <> 'f'), indexrelid)
                    FROM pg_index WHERE indrelid = c.oid AND indisvalid
                    UNION ALL SELECT contype::text || conname, xmin::text, oid FROM pg_constraint WHERE conrelid = c.oid AND (contype IN ('c', 'f') OR NOT convalidated)) s(name, version, id)) k""";

    /**
     * What one look showed of an object id.
     *
     * @param root the table that it is a partition of, or else itself; 0 if it is gone
     * @param table empty if it is gone or a partition
     */
    record Sighting(String snapshot, long root, Optional<Found> table) {
        /** Whether the look came after the end of a transaction, whose id the log gives without its epoch. */
        boolean covers(int transaction) {
            String[] fields = snapshot.split(":", -1);
            return transaction - (int) Long.parseLong(fields[1]) < 0
                    && Stream.of(fields[2].split(",", -1))
                            .noneMatch(open -> !open.isEmpty() && (int) Long.parseLong(open) == transaction);
        }

        String digest() {
            return table.map(found -> found.memo().digest()).orElse("");
        }
    }

    /**
     * A table that exists.
     *
     * @param shape empty if it has not changed
     * @param flaw why its changes can no longer be streamed, as a sentence
     */
    record Found(TableName name, PgMemo memo, Optional<Table> shape, Optional<String> flaw) {}

    /** For tables that are followed from now on, with the shapes that the subscription gives them. */
    Map<TableName, String> memos() {
        Map<TableName, Table> given = Table.byName(subscription.tables());
        List<Found> found = present(read(session.query(row -> row.getLong(1), SQL.oids(given.keySet()))));
        Map<TableName, Table> shapes = describe(found);
        return found.stream()
                .filter(table -> given.containsKey(table.name()))
                .collect(Collectors.toMap(
                        Found::name,
                        table -> (Objects.equals(given.get(table.name()), shapes.get(table.name()))
                                        ? table.memo()
                                        : table.memo().withoutDigest())
                                .text()));
    }

    /** The server describes from its newest catalog, so a description counts only between two equal looks. */
    Map<Long, Sighting> look(Map<Long, PgMemo> known) {
        Map<Long, Sighting> sightings = read(known.keySet());
        Map<Long, Sighting> unsure = new HashMap<>(sightings);
        while (true) {
            List<Found> changed = present(unsure).stream()
                    .filter(table -> !table.memo()
                            .digest()
                            .equals(requireNonNull(known.get(table.memo().oid()))
                                    .digest()))
                    .toList();
            if (changed.isEmpty()) {
                return sightings;
            }
            List<Found> described = described(changed, known);
            unsure = readAgain(changed);
            boolean moved = false;
            for (Found table : described) {
                long oid = table.memo().oid();
                Sighting later = requireNonNull(unsure.get(oid));
                moved |= !later.table().map(Found::name).equals(Optional.of(table.name()));
                if (table.shape().isPresent()
                        && later.digest().equals(table.memo().digest())) {
                    unsure.remove(oid);
                    sightings.put(oid, new Sighting(later.snapshot(), later.root(), Optional.of(table)));
                }
            }
            // Names from different times could clash.
            if (moved) {
                unsure = read(known.keySet());
            }
            sightings.putAll(unsure);
        }
    }

    private List<Found> described(List<Found> tables, Map<Long, PgMemo> known) {
        Map<TableName, Table> shapes = describe(tables);
        Map<TableName, Problem> flaws = new PgPublication(session, subscription.name()).flaws(shapes.values());
        return tables.stream()
                .map(table -> new Found(
                        table.name(),
                        excusingEmptyParts(
                                table.memo(),
                                requireNonNull(known.get(table.memo().oid()))),
                        Optional.ofNullable(shapes.get(table.name())),
                        Optional.ofNullable(flaws.get(table.name())).map(Problem::cause)))
                .toList();
    }

    private Map<Long, Sighting> readAgain(List<Found> tables) {
        return read(tables.stream().map(table -> table.memo().oid()).toList());
    }

    /** Tools that keep partitions make an empty table and attach it. It could bring the fill of a column of its own. */
    private PgMemo excusingEmptyParts(PgMemo now, PgMemo earlier) {
        List<PgMemo.Part> fresh =
                now.columns().size() == earlier.columns().size() ? now.partsSince(earlier) : List.of();
        return now.withParts(now.parts().stream()
                .map(part -> !part.logged()
                                && part.file() != 0
                                && fresh.contains(part)
                                && session.test("SELECT pg_relation_size(" + part.oid() + "::oid) = 0")
                        ? new PgMemo.Part(part.oid(), part.link(), part.file(), true)
                        : part)
                .toList());
    }

    Map<Long, Sighting> read(Collection<Long> oids) {
        return session
                .query(
                        row -> Map.entry(row.getLong("oid"), sighting(row)),
                        QUERY.formatted(
                                oids.stream().map(String::valueOf).collect(joining(",")),
                                PgPublication.IS_NARROWED,
                                SQL.literal(subscription.name()),
                                PgPublication.HAS_OUR_OPTIONS))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (one, other) -> one, HashMap::new));
    }

    private static Sighting sighting(ResultSet row) throws SQLException {
        return new Sighting(
                row.getString("snapshot"),
                row.getLong("root"),
                row.getLong("root") != row.getLong("oid")
                        ? Optional.empty()
                        : Optional.of(new Found(
                                new TableName(row.getString("nspname"), row.getString("relname")),
                                PgMemo.parse(row.getString("memo")),
                                Optional.empty(),
                                Optional.empty())));
    }

    /** Each table of the database, as a text that changes with its name. */
    Set<String> allTables() {
        return Set.copyOf(
                session.texts(
                        "SELECT concat_ws(' ', c.oid, nspname, relname) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p') AND NOT relispartition AND nspname !~ '^pg_'"));
    }

    private static List<Found> present(Map<Long, Sighting> sightings) {
        return sightings.values().stream()
                .flatMap(sighting -> sighting.table().stream())
                .toList();
    }

    /** Empty if a change of schema got in the way, which can make a description fail in any manner. */
    private Map<TableName, Table> describe(List<Found> tables) {
        try {
            return Table.byName(new PgCatalog(session, false)
                    .describe(tables.stream().map(Found::name).toList(), subscription.forEngine()));
        } catch (RuntimeException failure) {
            if (Set.copyOf(present(readAgain(tables))).equals(Set.copyOf(tables))) {
                throw failure;
            }
            return Map.of();
        }
    }
}
