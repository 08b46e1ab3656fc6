package org.crossdock.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.Updates;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bson.Document;
import org.crossdock.servers.Cache;
import org.crossdock.servers.SetupException;
import org.crossdock.servers.ThrowawayMongo;

/** The orders as documents, between two replica sets of one. */
final class MongoRace {
    private static final int CLIENTS = 8;
    private static final String ORDERS = "orders";

    private final Rig rig;
    private final ThrowawayMongo source;
    private final ThrowawayMongo target;
    private final long rows;
    private final AtomicLong next;

    MongoRace(Rig rig, long rows) {
        this.rig = rig;
        this.rows = rows;
        next = new AtomicLong(rows);
        source = rig.startMongo();
        target = rig.startMongo();
        for (long first = 0; first < rows; first += 20_000) {
            orders(source)
                    .insertMany(LongStream.range(first, Math.min(rows, first + 20_000))
                            .mapToObj(MongoRace::order)
                            .toList());
        }
        Stream.of("customer_id", "placed_at").forEach(field -> orders(source).createIndex(Indexes.ascending(field)));
    }

    private static Document order(long i) {
        String token = UUID.nameUUIDFromBytes(Long.toString(i).getBytes(UTF_8))
                .toString()
                .replace("-", "");
        return new Document("_id", i)
                .append("customer_id", (int) (i * 7919 % 200_003))
                .append("status", List.of("new", "paid", "shipped", "returned").get((int) (i % 4)))
                .append("amount", BigDecimal.valueOf(i * 31 % 1_000_000, 2))
                .append("weight", i % 10 == 0 ? null : i / 7.0)
                .append("placed_at", Instant.ofEpochSecond(1_577_836_800 + i * 104_729 % 157_680_000))
                .append("due_on", LocalDate.of(2020, 1, 1).plusDays(i % 1800))
                .append("token", token)
                .append("note", i % 5 == 0 ? null : "café " + token.repeat((int) (1 + i % 4)));
    }

    private static MongoCollection<Document> orders(ThrowawayMongo side) {
        return side.client().getDatabase(Rig.DATABASE).getCollection(ORDERS);
    }

    private Crossdock crossdock(String mode) throws Exception {
        Crossdock crossdock = new Crossdock(
                Files.writeString(
                        rig.scratch().resolve("task.yaml"),
                        source.task(Rig.DATABASE, target.url(), target.password()) + "mode: " + mode + "\n"),
                rig.cache());
        crossdock.runFirst();
        return crossdock;
    }

    Race copy() throws Exception {
        Crossdock crossdock = crossdock("full");
        return new Race(
                String.format(Locale.ROOT, "Copy of %,d documents", rows),
                crossdock::reset,
                List.of(
                        copying("Crossdock", crossdock::run),
                        copying("mongodump to mongorestore", this::dumpAndRestore)));
    }

    private Contender copying(String name, Callable<Measurement> copy) {
        return new Contender(name, () -> {
            orders(target).drop();
            // The checkpoint of the last contender's writes must not fall to this one.
            target.admin("{fsync: 1}");
            Measurement measurement = copy.call();
            requireEqual(name);
            return measurement;
        });
    }

    private Measurement dumpAndRestore() throws Exception {
        return Measurement.of(new ProcessBuilder(
                "bash",
                "-o",
                "pipefail",
                "-c",
                "\"$0/mongodump\" --quiet --config \"$1\" --db \"$3\" --archive | \"$0/mongorestore\" --quiet --config \"$2\" --numInsertionWorkersPerCollection 2 --archive",
                Cache.conda("mongo-tools", "mongo-tools").resolve("bin").toString(),
                login(source),
                login(target),
                Rig.DATABASE));
    }

    private String login(ThrowawayMongo side) throws IOException {
        return Files.writeString(
                        rig.scratch().resolve("login.yaml"),
                        "uri: " + side.url() + "/?authSource=admin\npassword: \"" + side.password() + "\"\n")
                .toString();
    }

    Race stream() throws Exception {
        Crossdock crossdock = crossdock("all");
        long changes = rows * 2 / 5;
        AtomicReference<Measurement> writing = new AtomicReference<>();
        return new Race(
                String.format(
                        Locale.ROOT,
                        "Backlog of %,d changes to %,d documents: half updates, a quarter each inserts and deletes",
                        changes,
                        rows),
                () -> writing.set(Measurement.of(() -> write(changes))),
                List.of(
                        new Contender("Crossdock", () -> {
                            Measurement measurement = crossdock.run();
                            requireEqual("Crossdock");
                            return measurement;
                        }),
                        new Contender("Eight clients writing it", writing::get)));
    }

    private void write(long changes) {
        IntStream.range(0, CLIENTS)
                .mapToObj(client -> CompletableFuture.runAsync(
                        () -> {
                            MongoCollection<Document> orders = orders(source);
                            Random random = new Random(next.get() + client);
                            for (long done = 0; done < changes / CLIENTS; ) {
                                var some = Filters.eq(random.nextLong(next.get()));
                                done += switch ((int) (done % 4)) {
                                    case 0 ->
                                        orders.insertOne(order(next.getAndIncrement()))
                                                        .wasAcknowledged()
                                                ? 1
                                                : 0;
                                    case 1 ->
                                        orders.updateOne(some, Updates.inc("customer_id", 1))
                                                .getModifiedCount();
                                    case 2 ->
                                        orders.updateOne(some, Updates.set("note", "changed " + random.nextLong()))
                                                .getModifiedCount();
                                    default -> orders.deleteOne(some).getDeletedCount();
                                };
                            }
                        },
                        work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private void requireEqual(String contender) {
        Function<ThrowawayMongo, List<Object>> summary = side -> List.of(
                side.client()
                        .getDatabase(Rig.DATABASE)
                        .runCommand(new Document("dbHash", 1))
                        .getString("md5"),
                orders(side).listIndexes().into(new ArrayList<>()).size());
        if (!summary.apply(source).equals(summary.apply(target))) {
            throw new SetupException(contender + " left other documents or indexes than the source's.");
        }
    }
}
