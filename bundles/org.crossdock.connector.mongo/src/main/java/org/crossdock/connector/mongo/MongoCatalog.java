package org.crossdock.connector.mongo;

import static java.util.Objects.requireNonNull;
import static org.crossdock.connector.mongo.Json.doc;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.crossdock.spi.Catalog;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.Field;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;

/** The databases, collections and views of a deployment. */
record MongoCatalog(Link link) implements Catalog {
    private static final Set<String> OWN = Set.of(Link.ADMIN, "local", "config", MongoState.DATABASE);
    private static final String SCRIPTS = "system.js";

    @Override
    public List<String> namespaces() {
        return Json.documents(
                        link.run(Link.ADMIN, doc("listDatabases", 1, "nameOnly", true, "authorizedDatabases", true)),
                        "databases")
                .stream()
                .map(database -> Json.string(database, "name"))
                .filter(name -> !OWN.contains(name))
                .sorted()
                .toList();
    }

    private List<BsonDocument> list(String database, BsonDocument filter) {
        return link.list(database, doc("listCollections", 1, "filter", filter)).stream()
                .sorted(Comparator.comparing(MongoCatalog::name))
                .toList();
    }

    private static String name(BsonDocument entry) {
        return Json.string(entry, "name");
    }

    private static boolean isView(BsonDocument entry) {
        return Json.string(entry, "type").equals("view");
    }

    private static boolean isTable(BsonDocument entry) {
        return !isView(entry) && !name(entry).startsWith("system.") && !Json.flag(entry.getDocument("options"), "temp");
    }

    @Override
    public List<TableSummary> tables(String namespace) {
        return list(namespace, doc()).stream()
                .filter(MongoCatalog::isTable)
                .flatMap(entry -> Errors.unless(
                        Errors.NO_NAMESPACE,
                        () -> size(new TableName(namespace, name(entry)), entry.getDocument("options")))
                        .stream())
                .toList();
    }

    private TableSummary size(TableName name, BsonDocument options) {
        List<BsonDocument> shards = link.list(
                name.namespace(),
                Link.aggregate(
                        Space.of(name, options).collection(),
                        doc("$collStats", doc("storageStats", doc())),
                        doc("$project", doc("rows", "$storageStats.count", "bytes", "$storageStats.size"))));
        return new TableSummary(
                name,
                shards.stream().mapToLong(shard -> Json.number(shard, "rows")).sum(),
                shards.stream().mapToLong(shard -> Json.number(shard, "bytes")).sum());
    }

    private Map<TableName, BsonDocument> entries(Collection<TableName> names) {
        Map<TableName, BsonDocument> entries = new LinkedHashMap<>();
        names.stream()
                .filter(name -> Commands.objection(name).isEmpty())
                .collect(Collectors.groupingBy(
                        TableName::namespace, Collectors.mapping(TableName::name, Collectors.toList())))
                .forEach((database, some) -> list(database, doc("name", doc("$in", some)))
                        .forEach(entry -> entries.put(new TableName(database, name(entry)), entry)));
        return entries;
    }

    @Override
    public List<Table> describe(Collection<TableName> names, String forEngine) {
        Map<TableName, BsonDocument> entries = entries(names);
        Map<String, String> shardKeys = shardKeys(entries.keySet());
        List<Table> tables = new ArrayList<>();
        for (TableName name : new LinkedHashSet<>(names)) {
            Optional.ofNullable(entries.get(name))
                    .filter(MongoCatalog::isTable)
                    .flatMap(entry -> Errors.unless(
                            Errors.NO_NAMESPACE,
                            () -> Shapes.table(name, entry.getDocument("options"), indexes(name), forEngine)))
                    .map(table -> Tabular.is(table) && !forEngine.equals(MongoConnector.ENGINE)
                            ? Tabular.described(table)
                            : table)
                    .ifPresent(table -> tables.add(table.omitting(Stream.ofNullable(shardKeys.get(name.toString())))));
        }
        return tables;
    }

    @Override
    public Table withFields(Table table, List<Field> fields) {
        fields.stream()
                .filter(field -> table.column(field.column()).isPresent())
                .forEach(field -> {
                    throw new Problem(
                                    Problem.Code.BAD_TASK,
                                    table.name() + ", column " + field.column(),
                                    "Every collection has a column of this name.",
                                    "Give the field's column another.")
                            .exception();
                });
        return table.withColumns(
                Stream.concat(table.columns().stream(), fields.stream().map(Fields::column))
                        .toList());
    }

    @Override
    public List<Field> proposeFields(TableName table) {
        return Fields.propose(link, table);
    }

    /** One that is still being built comes wrapped, and does not count yet. */
    private List<BsonDocument> indexes(TableName name) {
        return link.list(name.namespace(), doc("listIndexes", name.name(), "includeBuildUUIDs", true)).stream()
                .filter(index -> !index.containsKey("buildUUID"))
                .map(index -> index.getDocument("spec", index))
                .toList();
    }

    private Map<String, String> shardKeys(Set<TableName> names) {
        if (!link.isRouter()) {
            return Map.of();
        }
        BsonDocument filter = doc(
                "_id", doc("$in", names.stream().map(TableName::toString).toList()), "unsplittable", doc("$ne", true));
        return Errors.unless(
                        Errors.UNAUTHORIZED, () -> link.list("config", doc("find", "collections", "filter", filter)))
                .orElse(List.of())
                .stream()
                .collect(Collectors.toMap(
                        entry -> Json.string(entry, "_id"),
                        entry -> "its shard key " + entry.getDocument("key").toJson()));
    }

    /** A collection keeps its id when it is renamed, and no later one of its name has it. */
    Map<TableName, String> ids(Collection<TableName> names) {
        Map<TableName, String> ids = new HashMap<>();
        entries(names)
                .forEach((name, entry) -> Optional.ofNullable(
                                entry.getDocument("info", doc()).get("uuid"))
                        .ifPresent(id -> ids.put(name, id.asBinary().asUuid().toString())));
        return ids;
    }

    @Override
    public List<String> otherObjects(String namespace) {
        return objects(List.of(namespace)).stream().map(SchemaObject::label).toList();
    }

    @Override
    public List<SchemaObject> objects(Collection<String> namespaces) {
        List<SchemaObject> objects = new ArrayList<>();
        for (String database : namespaces) {
            List<BsonDocument> entries =
                    Commands.objection(new TableName(database, "c")).isEmpty() ? list(database, doc()) : List.of();
            Map<String, SchemaObject.Id> ids = entries.stream()
                    .collect(Collectors.toMap(
                            MongoCatalog::name,
                            entry -> new SchemaObject.Id(
                                    isView(entry) ? SchemaObject.Kind.VIEW : SchemaObject.Kind.TABLE,
                                    new TableName(database, name(entry)),
                                    "")));
            for (BsonDocument entry : entries) {
                TableName name = new TableName(database, name(entry));
                if (isView(entry)) {
                    Set<SchemaObject.Id> used = sources(entry.getDocument("options"))
                            .filter(ids::containsKey)
                            .map(ids::get)
                            .collect(Collectors.toSet());
                    objects.add(new SchemaObject(
                            requireNonNull(ids.get(name.name())),
                            "view",
                            Optional.empty(),
                            used,
                            List.of(Json.text(Json.both(doc("create", name.name()), entry.getDocument("options")))),
                            "",
                            used,
                            ""));
                } else if (name.name().equals(SCRIPTS)) {
                    objects.add(new SchemaObject(
                            new SchemaObject.Id(SchemaObject.Kind.ROUTINE, name, ""),
                            "stored JavaScript",
                            Optional.empty(),
                            Set.of(),
                            List.of(),
                            "",
                            Set.of(),
                            "which Crossdock does not copy"));
                }
            }
        }
        return objects;
    }

    /** The names that a view's definition may read from. */
    private static Stream<String> sources(BsonValue part) {
        if (part.isArray()) {
            return part.asArray().stream().flatMap(MongoCatalog::sources);
        }
        return !part.isDocument()
                ? Stream.of()
                : part.asDocument().entrySet().stream()
                        .flatMap(field -> field.getValue().isString()
                                        && Set.of("viewOn", "from", "coll", "$unionWith")
                                                .contains(field.getKey())
                                ? Stream.of(field.getValue().asString().getValue())
                                : sources(field.getValue()));
    }

    @Override
    public List<Counter> sequenceCounters(Collection<TableName> sequences) {
        return List.of();
    }

    @Override
    public List<Counter> counters(Collection<Table> tables) {
        return List.of();
    }
}
