package org.crossdock.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.crossdock.servers.Product;
import org.crossdock.servers.ThrowawayMongo;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.servers.compare.MongoComparison;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The other tools' files for MongoDB, with nothing changed but their servers' addresses and logins. */
class MongoIT {
    @AutoClose
    private static final ThrowawayMongo MONGO = ThrowawayMongo.replicaSet();

    private final MongoDatabase shop = MONGO.client().getDatabase("shop");

    @TempDir
    private Path folder;

    @BeforeAll
    static void createTheirUser() {
        MONGO.admin("{createUser: 'app', pwd: 'change-me', roles: ['readWriteAnyDatabase', 'dbAdminAnyDatabase']}");
    }

    @BeforeEach
    void fillTheShop() {
        shop.drop();
        insert("orders", "{_id: 1, total: 10}");
    }

    private void insert(String collection, String document) {
        shop.getCollection(collection).insertOne(Document.parse(document));
    }

    private static String example(String file) throws IOException {
        return Files.readString(Product.repository().resolve("examples").resolve(file))
                .replaceAll("mongo\\d", ThrowawayServer.HOST)
                .replace("27017", Integer.toString(MONGO.servers().get(0).port()));
    }

    private Invocation run(String name, String text) throws IOException {
        return new Invocation(
                        folder,
                        Product.command("run", Files.writeString(folder.resolve(name), text), "--until-caught-up"))
                .exits(0);
    }

    @Test
    void apeDtsCopiesAndThenFollows() throws IOException {
        MongoDatabase store = MONGO.client().getDatabase("store");
        String snapshot = example("ape-dts/mongo.ini");
        long begun = MONGO.admin("{ping: 1}")
                .get("operationTime", BsonTimestamp.class)
                .getTime();
        run("snapshot.ini", snapshot);
        assertThat(new Invocation(
                                folder,
                                Product.command("propose-columns", folder.resolve("snapshot.ini"), "shop.orders"))
                        .exits(0)
                        .out())
                .startsWith("columns:")
                .contains("shop.orders", "field: total");
        assertThat(MongoComparison.differences(shop, store)).isEmpty();

        String cdc = snapshot.replace("extract_type=snapshot", "extract_type=cdc\nstart_timestamp=" + (begun + 1));
        await().until(() -> MONGO.admin("{appendOplogNote: 1, data: {}}")
                        .get("operationTime", BsonTimestamp.class)
                        .getTime()
                > begun);
        shop.getCollection("orders").updateOne(Filters.eq(1), Updates.inc("total", 1));
        run("cdc.ini", cdc);
        insert("people", "{_id: 'new'}");
        insert("tmp_cart", "{}");
        run("cdc.ini", cdc);
        shop.getCollection("tmp_cart").drop();
        assertThat(MongoComparison.differences(shop, store)).isEmpty();
    }

    @Test
    void gravityCopiesAndFollowsIntoMysql() throws Exception {
        ThrowawayServer mysql = ShopFixture.MYSQL;
        String text = example("gravity/mongo.toml")
                .replaceFirst(
                        "(?s)host = \"db3\".*change-me\"",
                        "host = \"%s\"\nport = %s\nusername = \"%s\"\npassword = \"%s\""
                                .formatted(ThrowawayServer.HOST, mysql.port(), ThrowawayServer.USER, mysql.password()));
        assertThat(run("mongo.toml", text).err()).contains("the columns _id and document");
        shop.getCollection("orders").updateOne(Filters.eq(1), Updates.set("total", "paid"));
        insert("people", "{_id: 'new'}");
        run("mongo.toml", text);

        assertThat(mysql.query("documents", "SELECT document FROM orders UNION ALL SELECT document FROM people"))
                .containsExactly("{\"_id\": {\"$numberInt\": \"1\"}, \"total\": \"paid\"}", "{\"_id\": \"new\"}");
    }
}
