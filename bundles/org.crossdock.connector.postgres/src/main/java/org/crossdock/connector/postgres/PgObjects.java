package org.crossdock.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Mentions;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.SchemaObject.Id;
import org.crossdock.spi.schema.SchemaObject.Kind;
import org.crossdock.spi.schema.TableName;
import org.jspecify.annotations.Nullable;

/** Reads all that {@link PgDescriber} leaves, and what depends on what, in two queries. */
final class PgObjects {
    private static final String DEPENDENCIES = """
            SELECT classid || '/' || objid, refclassid || '/' || refobjid, deptype, refclassid = 'pg_type'::regclass, coalesce(attname, '')
            FROM pg_depend LEFT JOIN pg_attribute ON classid = 'pg_class'::regclass AND attrelid = objid AND attnum = objsubid AND objsubid > 0
            WHERE objid >= 16384 AND refobjid >= 16384 AND deptype IN ('n', 'a', 'i', 'e') AND refclassid <> 'pg_namespace'::regclass
              AND (classid, objid) <> (refclassid, refobjid) ORDER BY deptype = 'e', deptype = 'i'""";

    private final List<SchemaObject> objects = new ArrayList<>();

    /** By their catalog and their object id there, as are the keys and values of the next. */
    private final Map<String, SchemaObject> byKey = new HashMap<>();

    private final Map<String, String> wholes = new HashMap<>();
    private final Map<TableName, Id> relations = new HashMap<>();
    private final Map<Id, SchemaObject> foundations = new LinkedHashMap<>();

    private record Dependency(String from, String on, boolean isPart, boolean onType, String column) {}

    private PgObjects() {}

    static List<SchemaObject> read(Session session, Collection<String> namespaces) {
        PgObjects found = new PgObjects();
        session.query(
                found::add,
                query().replace(":serial", PgDescriber.SERIAL_SEQUENCES)
                        .replace(":options", PgDescriber.SEQUENCE_OPTIONS)
                        .replace(":default_needs_code", PgDescriber.DEFAULT_NEEDS_CODE)
                        .replace(":index_needs_code", PgDescriber.INDEX_NEEDS_CODE)
                        .replace(":check_needs_code", PgDescriber.CHECK_NEEDS_CODE)
                        .replace(":stands_apart", PgDescriber.STANDS_APART)
                        .replace(":namespaces", SQL.array(namespaces.stream())));

        found.link(session.query(
                row -> new Dependency(
                        row.getString(1),
                        row.getString(2),
                        !row.getString(3).equals("n"),
                        row.getBoolean(4),
                        row.getString(5)),
                DEPENDENCIES));
        return Stream.concat(found.objects.stream(), found.foundations.values().stream())
                .filter(object -> object.kind() != Kind.TABLE)
                .toList();
    }

    private static String query() {
        try (InputStream in = requireNonNull(PgObjects.class.getResourceAsStream("objects.sql"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean add(ResultSet row) throws SQLException {
        Id id = new Id(
                Kind.valueOf(row.getString("kind")),
                new TableName(row.getString("namespace"), row.getString("name")),
                row.getString("detail"));
        Optional<Id> owner = row.getString("owner_kind") == null
                ? Optional.empty()
                : Optional.of(new Id(
                        Kind.valueOf(row.getString("owner_kind")),
                        new TableName(row.getString("owner_namespace"), row.getString("owner_name")),
                        ""));
        SchemaObject object = new SchemaObject(
                id,
                row.getString("noun"),
                owner,
                new LinkedHashSet<>(),
                List.of((String[]) row.getArray("statements").getArray()),
                row.getString("body"),
                new LinkedHashSet<>(),
                row.getString("obstacle"));
        if (id.kind() == Kind.TABLE || id.kind() == Kind.PARTITION || id.kind() == Kind.VIEW) {
            relations.put(id.name(), id);
        }
        if (row.getString("key") != null) {
            byKey.put(row.getString("key"), object);
        }
        return objects.add(object);
    }

    private void link(List<Dependency> dependencies) {
        dependencies.stream().filter(Dependency::isPart).forEach(part -> wholes.put(part.from(), part.on()));
        for (Dependency dependency : dependencies) {
            SchemaObject from = resolve(dependency.from());
            SchemaObject on = resolve(dependency.on());
            if (dependency.isPart() || from == null || on == null || from.id().equals(on.id())) {
                continue;
            }
            if (from.kind() != Kind.TABLE) {
                from.needs().add(on.id());
            } else if (dependency.onType() || on.kind().compareTo(Kind.TABLE) < 0) {
                foundation(from.id(), dependency.column()).needs().add(on.id());
            }
        }
        objects.forEach(object -> object.mentions()
                .addAll(Mentions.in(
                        object.body(),
                        object.id().name().namespace(),
                        relations,
                        name -> name.toLowerCase(Locale.ROOT))));
    }

    private SchemaObject foundation(Id table, String column) {
        return foundations.computeIfAbsent(
                new Id(Kind.FOUNDATION, table.name(), column),
                id -> new SchemaObject(
                        id,
                        column.isEmpty() ? "the definition" : "column",
                        Optional.of(table),
                        new LinkedHashSet<>(),
                        List.of(),
                        "",
                        Set.of(),
                        ""));
    }

    /** The object that a catalog row is, or is a part of. */
    private @Nullable SchemaObject resolve(String key) {
        Set<String> seen = new HashSet<>();
        String at = key;
        while (at != null && !byKey.containsKey(at) && seen.add(at)) {
            at = wholes.get(at);
        }
        return at == null ? null : byKey.get(at);
    }
}
