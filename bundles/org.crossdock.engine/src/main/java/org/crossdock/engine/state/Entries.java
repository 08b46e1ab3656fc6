package org.crossdock.engine.state;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.engine.progress.Phase;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.Position;
import org.crossdock.task.Mode;

/** The format of one source's state: each method gives entries to commit, and {@link #read} takes them all in. */
public record Entries(String sourceId) {
    private static final String SOURCE = "source/";

    public static List<SourceState> readAll(Map<String, String> stored) {
        return stored.keySet().stream()
                .filter(key -> key.startsWith(SOURCE))
                .sorted()
                .map(key ->
                        new Entries(key.substring(SOURCE.length())).read(stored).orElseThrow())
                .toList();
    }

    public Optional<SourceState> read(Map<String, String> stored) {
        return find(stored, SOURCE + sourceId)
                .map(source -> new SourceState(
                        sourceId,
                        Mode.valueOf(source.text("mode")),
                        source.text("lineage"),
                        source.text("subscription"),
                        Phase.valueOf(requireNonNull(stored.get(key("phase")))),
                        find(stored, checkpointKey())
                                .map(fields -> new Checkpoint(
                                        new Position(fields.text("position")),
                                        fields.find("lag").map(Duration::parse))),
                        IntStream.range(0, (int) source.number("tables"))
                                .mapToObj(table -> readTable(stored, table))
                                .toList()));
    }

    private TableState readTable(Map<String, String> stored, int table) {
        Fields fields = find(stored, key("table", table)).orElseGet(Fields::new);
        List<Chunk> chunks = find(stored, key("plan", table))
                .map(plan -> IntStream.range(0, (int) plan.number("chunks"))
                        .mapToObj(i -> new Chunk(plan.find("part." + i), plan.find("from." + i), plan.find("to." + i)))
                        .toList())
                .orElse(List.of());
        Map<Integer, TableState.Amount> copied = new HashMap<>();
        for (int i = 0; i < chunks.size(); i++) {
            int chunk = i;
            find(stored, chunkKey(table, chunk))
                    .ifPresent(done ->
                            copied.put(chunk, new TableState.Amount(done.number("rows"), done.number("bytes"))));
        }
        return new TableState(
                new TableSummary(
                        new TableName(fields.text("namespace"), fields.text("name")),
                        fields.number("rows"),
                        fields.number("bytes")),
                new TableName(fields.text("target.namespace"), fields.text("target.name")),
                Boolean.parseBoolean(fields.text("adopted")),
                TableState.Owner.valueOf(fields.text("owner")),
                fields.text("shape"),
                IntStream.range(0, (int) fields.number("indexes"))
                        .mapToObj(i -> readIndex(Fields.parse(fields.text("index." + i))))
                        .toList(),
                Boolean.parseBoolean(stored.get(key("stale", table))),
                chunks,
                copied,
                find(stored, key("changes", table))
                        .map(counts -> new ChangeCounts(
                                counts.number("inserts"),
                                counts.number("updates"),
                                counts.number("deletes"),
                                counts.number("ddl")))
                        .orElse(ChangeCounts.NONE));
    }

    public Map<String, String> begin(SourceState source) {
        Map<String, String> entries = new HashMap<>(phase(source.phase()));
        entries.put(
                SOURCE + sourceId,
                new Fields()
                        .with("mode", source.mode())
                        .with("lineage", source.lineage())
                        .with("subscription", source.subscription())
                        .with("tables", source.tables().size())
                        .toString());
        for (int i = 0; i < source.tables().size(); i++) {
            TableState table = source.tables().get(i);
            Fields fields = new Fields()
                    .with("namespace", table.source().name().namespace())
                    .with("name", table.source().name().name())
                    .with("rows", table.source().rows())
                    .with("bytes", table.source().bytes())
                    .with("target.namespace", table.target().namespace())
                    .with("target.name", table.target().name())
                    .with("adopted", table.adopted())
                    .with("owner", table.owner())
                    .with("shape", table.shape())
                    .with("indexes", table.setAside().size());
            IntStream.range(0, table.setAside().size())
                    .forEach(index -> fields.with(
                            "index." + index, fieldsOf(table.setAside().get(index))));
            entries.put(key("table", i), fields.toString());
            if (table.stale()) {
                entries.putAll(stale(i, true));
            }
        }
        return entries;
    }

    private static Fields fieldsOf(Index index) {
        Fields fields = new Fields()
                .with("name", index.name())
                .with("portable", index.portable())
                .with("definition", index.definition())
                .with("parts", index.parts().size());
        IntStream.range(0, index.parts().size())
                .forEach(i -> fields.with("column." + i, index.parts().get(i).column())
                        .with("descending." + i, index.parts().get(i).descending()));
        return fields;
    }

    private static Index readIndex(Fields fields) {
        return new Index(
                fields.text("name"),
                Index.Kind.PLAIN,
                IntStream.range(0, (int) fields.number("parts"))
                        .mapToObj(i -> new Index.Part(
                                fields.text("column." + i), Boolean.parseBoolean(fields.text("descending." + i))))
                        .toList(),
                Boolean.parseBoolean(fields.text("portable")),
                fields.text("definition"));
    }

    public Map<String, String> phase(Phase phase) {
        return Map.of(key("phase"), phase.name());
    }

    public Map<String, String> checkpoint(Checkpoint checkpoint) {
        Fields fields = new Fields().with("position", checkpoint.position().text());
        checkpoint.lag().ifPresent(lag -> fields.with("lag", lag));
        return Map.of(checkpointKey(), fields.toString());
    }

    public String checkpointKey() {
        return key("checkpoint");
    }

    public Map<String, String> plan(int table, List<Chunk> chunks) {
        Fields fields = new Fields().with("chunks", chunks.size());
        for (int i = 0; i < chunks.size(); i++) {
            int chunk = i;
            chunks.get(i).part().ifPresent(part -> fields.with("part." + chunk, part));
            chunks.get(i).from().ifPresent(bound -> fields.with("from." + chunk, bound));
            chunks.get(i).to().ifPresent(bound -> fields.with("to." + chunk, bound));
        }
        return Map.of(key("plan", table), fields.toString());
    }

    public Map<String, String> chunk(int table, int chunk, TableState.Amount amount) {
        return Map.of(
                chunkKey(table, chunk),
                new Fields()
                        .with("rows", amount.rows())
                        .with("bytes", amount.bytes())
                        .toString());
    }

    /** The keys of all that says how far a table has been copied. */
    public List<String> copyKeys(int table, int chunks) {
        return Stream.concat(
                        Stream.of(key("plan", table), fingerprintKey(table)),
                        IntStream.range(0, chunks).mapToObj(chunk -> chunkKey(table, chunk)))
                .toList();
    }

    public String fingerprintKey(int table) {
        return key("fingerprint", table);
    }

    public Map<String, String> stale(int table, boolean stale) {
        return Map.of(key("stale", table), Boolean.toString(stale));
    }

    public Map<String, String> changes(int table, ChangeCounts counts) {
        return Map.of(
                key("changes", table),
                new Fields()
                        .with("inserts", counts.inserts())
                        .with("updates", counts.updates())
                        .with("deletes", counts.deletes())
                        .with("ddl", counts.ddl())
                        .toString());
    }

    public static Map<String, String> both(Map<String, String> some, Map<String, String> others) {
        Map<String, String> all = new HashMap<>(some);
        all.putAll(others);
        return all;
    }

    private String chunkKey(int table, int chunk) {
        return key("chunk", table) + "/" + chunk;
    }

    private String key(String kind, int table) {
        return key(kind) + "/" + table;
    }

    private String key(String kind) {
        return kind + "/" + sourceId;
    }

    private static Optional<Fields> find(Map<String, String> stored, String key) {
        return Optional.ofNullable(stored.get(key)).map(Fields::parse);
    }
}
