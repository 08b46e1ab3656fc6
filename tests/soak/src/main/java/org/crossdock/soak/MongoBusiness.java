package org.crossdock.soak;

import com.mongodb.client.MongoDatabase;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import org.bson.Document;
import org.crossdock.servers.compare.MongoComparison;
import org.crossdock.servers.load.MongoWorkload;

final class MongoBusiness implements LiveBusiness {
    private static final String MARKS = "marks";

    private final MongoDeployment from;
    private final MongoDeployment to;
    private final MongoDatabase source;
    private final MongoDatabase target;
    private Optional<MongoWorkload> writes = Optional.empty();

    MongoBusiness(MongoDeployment from, MongoDeployment to, String name) {
        this.from = from;
        this.to = to;
        source = from.server().client().getDatabase(name);
        target = to.server().client().getDatabase(name);
        MongoWorkload.create(source);
        source.createCollection(MARKS);
    }

    @Override
    public End source() {
        return new End(from, from.url());
    }

    @Override
    public End target() {
        return new End(to, to.url());
    }

    @Override
    public String keys() {
        return """
                tables: {include: ["%s.*"]}
                copy: {chunk-rows: 300, batch-kb: 1, workers: 2}
                stream: {check: true, writers: 2}
                """.formatted(source.getName());
    }

    @Override
    public void startWrites(Random seeds) {
        writes = Optional.of(new MongoWorkload(from.server(), source, seeds.nextLong()));
    }

    @Override
    public Callable<Boolean> mark(int number) {
        Document mark = new Document("_id", number);
        source.getCollection(MARKS).insertOne(mark);
        return () -> target.getCollection(MARKS).countDocuments(mark) > 0;
    }

    @Override
    public void stopWrites() {
        writes.ifPresent(MongoWorkload::close);
    }

    @Override
    public List<String> differences() {
        return MongoComparison.differences(source, target);
    }

    @Override
    public void close() {
        stopWrites();
        source.drop();
        target.drop();
    }
}
