package org.crossdock.soak;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.crossdock.servers.hive.ThrowawayMetastore;
import org.crossdock.servers.load.SqlDatabase;

/** A plain table and one that is partitioned by day, on local disk. A part is the plain table, or a day. */
final class HiveBusiness implements Business {
    private static final String PLAIN = "customers";
    private static final String DAILY = "orders";
    private static final int FIRST_DAYS = 8;
    private static final int FILES_OF_A_PART = 4;
    private static final int MOST_BYTES = 64 << 10;

    private final HiveDeployment from;
    private final HiveDeployment to;
    private final String name;
    private final Random random;
    private final Path root;
    private final Table daily;

    /** Each state that a part has had while the source's catalog named it. */
    private final Map<String, Set<Map<String, ByteBuffer>>> versions = new HashMap<>();

    private int days;

    HiveBusiness(HiveDeployment from, HiveDeployment to, String name, Random random) throws IOException {
        this.from = from;
        this.to = to;
        this.name = name;
        this.random = random;
        root = from.server().folder().resolve(name);
        from.server().createDatabase(name);
        to.server().createDatabase(name);
        Table plain = ThrowawayMetastore.avroTable(name, PLAIN, "file:" + fill(PLAIN, root.resolve(PLAIN)));
        daily = ThrowawayMetastore.avroTable(name, DAILY, "file:" + root.resolve(DAILY), "day");
        Stream.of(plain, daily).forEach(table -> from.server().tell(client -> client.create_table(table)));
        while (days < FIRST_DAYS) {
            addDay();
        }
    }

    @Override
    public End source() {
        return new End(from, from.server().url());
    }

    @Override
    public End target() {
        return new End(to, to.server().url());
    }

    @Override
    public String keys() {
        return """
                tables: {include: ["%s.*"]}
                copy: {kb-per-second: 400, workers: 2}
                hive: {only-changed: true, propagate-deletes: true, keep-replaced: PT0S}
                """.formatted(name);
    }

    /** Three parts get a file or have one replaced, a day is added, and now and then one is dropped. */
    void change() throws IOException {
        List<Map.Entry<String, Path>> parts = List.copyOf(folders(from).entrySet());
        for (int file = 0; file < 3; file++) {
            Map.Entry<String, Path> part = parts.get(random.nextInt(parts.size()));
            write(part.getValue(), random.nextInt(FILES_OF_A_PART));
            remember(part.getKey(), part.getValue());
        }
        addDay();
        String dropped = parts.get(random.nextInt(parts.size())).getKey();
        if (!dropped.equals(PLAIN) && random.nextBoolean()) {
            from.server().tell(client -> client.drop_partition(name, DAILY, List.of(dropped), false));
        }
    }

    private void addDay() throws IOException {
        String day = String.valueOf(++days);
        Path folder = fill(day, root.resolve(DAILY).resolve("day=" + day));
        from.server().tell(client -> client.add_partition(ThrowawayMetastore.partition(daily, "file:" + folder, day)));
    }

    private Path fill(String part, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (int file = 0; file < FILES_OF_A_PART / 2; file++) {
            write(folder, file);
        }
        remember(part, folder);
        return folder;
    }

    /** It appears whole, as the output of a job does. */
    private void write(Path folder, int number) throws IOException {
        byte[] content = new byte[random.nextInt(MOST_BYTES)];
        random.nextBytes(content);
        Files.move(
                Files.write(root.resolve("staged"), content),
                folder.resolve("part-" + number),
                StandardCopyOption.ATOMIC_MOVE);
    }

    private void remember(String part, Path folder) {
        versions.computeIfAbsent(part, any -> new HashSet<>()).add(files(folder));
    }

    /** Whether the state tells of a run that has begun to write, and has not finished. */
    boolean isCopying(String task) {
        return to.server().ask(client -> {
            try {
                return client.get_partition(
                                "crossdock_meta", "entries", List.of("task-" + task, "other", "replication"))
                        .getParameters()
                        .containsValue("COPY");
            } catch (NoSuchObjectException notYet) {
                return false;
            }
        });
    }

    /** The folders that the replica points at, and that hold what their part never held. One that it has just left may be half deleted. */
    List<Path> incompleteFolders() {
        return folders(to).entrySet().stream()
                .filter(part -> !versions.getOrDefault(part.getKey(), Set.of()).contains(files(part.getValue())))
                .map(Map.Entry::getValue)
                .filter(folder -> folders(to).containsValue(folder))
                .toList();
    }

    @Override
    public List<String> differences() {
        Map<String, Path> originals = folders(from);
        Map<String, Path> replicas = folders(to);
        if (!originals.keySet().equals(replicas.keySet())) {
            return List.of("The source has the parts " + originals.keySet() + ", and the target " + replicas.keySet());
        }
        List<String> differences = new ArrayList<>();
        originals.forEach((part, original) -> {
            Path replica = replicas.get(part);
            if (replica == null || replica.startsWith(root) || !files(original).equals(files(replica))) {
                differences.add(replica + " is no copy of " + original);
            }
        });
        return differences;
    }

    /** Where a catalog says that each part is. */
    private Map<String, Path> folders(HiveDeployment side) {
        Map<String, Path> folders = new TreeMap<>();
        List<String> tables = side.server().ask(client -> client.get_all_tables(name));
        if (tables.contains(PLAIN)) {
            folders.put(PLAIN, path(side.server().table(name, PLAIN).getSd().getLocation()));
        }
        if (tables.contains(DAILY)) {
            side.server()
                    .partitions(name, DAILY)
                    .forEach((day, partition) ->
                            folders.put(day, path(partition.getSd().getLocation())));
        }
        return folders;
    }

    private static Path path(String location) {
        return Path.of(location.substring("file:".length()));
    }

    /** None if the folder is missing, or is being deleted. */
    private static Map<String, ByteBuffer> files(Path folder) {
        return SqlDatabase.unchecked(() -> {
            try (Stream<Path> listed = Files.list(folder)) {
                Map<String, ByteBuffer> files = new HashMap<>();
                for (Path file : listed.toList()) {
                    files.put(file.getFileName().toString(), ByteBuffer.wrap(Files.readAllBytes(file)));
                }
                return files;
            } catch (NoSuchFileException gone) {
                return Map.of();
            }
        });
    }

    @Override
    public void close() {
        // Its files go with the servers.
    }
}
