package org.crossdock.databases.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.task.Credentials;

/** A task that merges the tables t_1 and t_2 of one source and t_3 and t_4 of another into t. Shard n has the ids from n * 100,000 on. */
public final class Sharded implements AutoCloseable {
    public static final String COLUMNS =
            "(id int PRIMARY KEY, code varchar(20) NOT NULL UNIQUE, amount int NOT NULL, note text)";
    public static final int RANGE = 100_000;

    public final Trial trial;
    public final Database second;

    public Sharded(Direction direction, int rowsEach) {
        trial = new Trial(direction);
        second = new Database(direction.source.isPostgres() ? Host.POSTGRES : Host.MYSQL_WITH_INFILE);
        trial.set("sources[1].id", "second")
                .set("sources[1].url", second.url())
                .set("sources[1].password", second.server.password())
                .set("tables.include[1]", second.namespace().name() + ".t*")
                .set("routes[1].from", "*.t_*")
                .set("routes[1].to", trial.target.namespace().name() + ".t")
                .set("routes[1].first", true);
        IntStream.rangeClosed(1, 4).forEach(shard -> create(shard, rowsEach));
    }

    public Database home(int shard) {
        return shard <= 2 ? trial.source : second;
    }

    public void create(int shard, int rows) {
        on(
                shard,
                "CREATE TABLE @ " + COLUMNS,
                "INSERT INTO @ SELECT n + %1$s, concat('c', n + %1$s), n, NULL FROM %2$s"
                        .formatted(shard * RANGE, home(shard).numbers(rows)));
    }

    /** Runs statements in which @ stands for the shard's table. */
    public void on(int shard, String... statements) {
        Stream.of(statements).forEach(sql -> home(shard).execute(sql.replace("@", "t_" + shard)));
    }

    public void onAll(String... statements) {
        IntStream.rangeClosed(1, 4).forEach(shard -> on(shard, statements));
    }

    public ShardWait.Awaited name(int shard) {
        return new ShardWait.Awaited(shard <= 2 ? "main" : "second", home(shard).table("t_" + shard));
    }

    public void copyAgain(int shard) {
        Trial.ENGINE.copyAgain(trial.task(), Credentials.STANDARD, name(shard).table());
    }

    public void release(int shard) {
        Trial.ENGINE.releaseShards(trial.task(), Credentials.STANDARD, List.of(name(shard)));
    }

    /** As the target's state has them. */
    public List<ShardWait.Awaited> awaited() {
        return trial.status().awaited().stream()
                .flatMap(wait -> wait.shards().stream())
                .distinct()
                .toList();
    }

    /** The merged table's columns by name, with a question mark after those that may be NULL. */
    public List<String> columns() {
        return trial.target.rows(
                "SELECT concat(column_name, CASE is_nullable WHEN 'YES' THEN '?' ELSE '' END) FROM information_schema.columns WHERE table_name = 't' AND table_schema = '"
                        + trial.target.namespace().name() + "' ORDER BY 1");
    }

    /** Requires the merged table to hold just the rows of the shards that there are, in these columns. */
    public void assertUnion(String columns) {
        List<String> rows = new ArrayList<>();
        for (Database source : List.of(trial.source, second)) {
            source.tables().stream()
                    .filter(table -> table.startsWith("t_"))
                    .forEach(table -> rows.addAll(source.rows("SELECT " + columns + " FROM " + table)));
        }
        assertThat(trial.target.rows("SELECT " + columns + " FROM t").stream()
                        .sorted()
                        .toList())
                .isNotEmpty()
                .isEqualTo(rows.stream().sorted().toList());
    }

    /** Catches up, and requires both a plain comparison and the product's own to find nothing. */
    public void sync(String columns) {
        trial.catchUp();
        assertUnion(columns);
        trial.verifyEqual();
    }

    @Override
    public void close() {
        try (second) {
            trial.close();
        }
    }
}
