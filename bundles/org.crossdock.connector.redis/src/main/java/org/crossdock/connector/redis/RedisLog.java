package org.crossdock.connector.redis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.ChangeLog;
import org.crossdock.spi.source.Condition;
import org.crossdock.spi.source.LoggedSnapshot;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Start;
import org.crossdock.spi.source.Subscription;

/** A server's stream of commands. The server keeps nothing for a task but the backlog that all its replicas share. */
final class RedisLog implements ChangeLog {
    static final String START_AGAIN = "Reset the task, and run it again with copy.existing: truncate.";

    private final Link link;
    private final Resends resends;

    /** It outlasts each feed, so that the next need not count on the backlog. */
    private Optional<Replica> replica = Optional.empty();

    RedisLog(Link link) {
        this.link = link;
        resends = new Resends(link);
    }

    @Override
    public List<Problem> check(Subscription subscription) {
        List<Problem> problems = new ArrayList<>(checkPrimary(link));
        link.tuning().keys().ignoredCommands().stream()
                .map(String::strip)
                .filter(name -> name.matches("(?i)multi|exec|select")
                        || link.control
                                .call("COMMAND", "INFO", name)
                                .item(0)
                                .items()
                                .isEmpty())
                .forEach(name -> problems.add(link.problem(
                        Problem.Code.BAD_TASK,
                        "It has no command " + name + " that could be ignored.",
                        "Correct keys.ignore-commands.")));
        return problems;
    }

    static List<Problem> checkPrimary(Link link) {
        return link.isPrimary()
                ? List.of()
                : List.of(link.problem(Problem.Code.SERVER_SETTING, "It is a replica.", "Name its primary."));
    }

    @Override
    public synchronized LoggedSnapshot subscribe(Subscription subscription, int readers) {
        unsubscribe(subscription.name());
        Replica fresh = Replica.full(link, true);
        replica = Optional.of(fresh);
        return new LoggedSnapshot(
                new RedisSnapshot(link, fresh.snapshot, readers, fresh.snapshot::close), fresh.start.position());
    }

    @Override
    public List<Problem> checkStart(Subscription subscription, Start start) {
        return List.of(link.problem(
                Problem.Code.BAD_TASK,
                "The stream of Redis cannot be given a start.",
                "Remove start, and it begins now."));
    }

    @Override
    public Position subscribeAt(Subscription subscription, Start start) {
        throw checkStart(subscription, start).get(0).exception();
    }

    @Override
    public LoggedSnapshot snapshot(Subscription subscription, int readers) {
        return RedisSnapshot.take(link, readers);
    }

    @Override
    public Position end() {
        return Place.end(link.info("replication"));
    }

    @Override
    public Comparator<Position> order() {
        return Place.ORDER;
    }

    @Override
    public synchronized ChangeFeed open(Subscription subscription, Position after) {
        Place place = Place.of(after);
        if (replica.filter(known -> known.commands.holds(place.offset())).isEmpty()) {
            unsubscribe(subscription.name());
            replica = Replica.partial(link, place);
        }
        Replica following = replica.orElseThrow(() -> link.problem(
                        Problem.Code.LOG_LOST,
                        "It no longer has the commands after " + after
                                + ": its backlog has overflowed or timed out, or it is another server or has lost its history.",
                        "Raise its repl-backlog-size and repl-backlog-ttl. " + START_AGAIN)
                .exception());
        return new RedisFeed(link, following, resends, subscription, place);
    }

    @Override
    public void resend(Map<TableName, List<byte[]>> keys) {
        resends.read(keys.entrySet().stream()
                .flatMap(table -> table.getValue().stream()
                        .map(key -> new LiveReader.Wanted(Keyspace.database(table.getKey()), KeyRow.keyOf(key))))
                .toList());
    }

    @Override
    public synchronized void unsubscribe(String name) {
        replica.ifPresent(Replica::close);
        replica = Optional.empty();
    }

    @Override
    public boolean omitsCascades() {
        return false;
    }

    @Override
    public List<Problem> checkWholeRows(TableName table) {
        return List.of();
    }

    @Override
    public Condition condition(Table table, String sql) {
        throw link.problem(Problem.Code.BAD_TASK, "Redis has no conditions on rows.", "Filter with keys.")
                .exception();
    }
}
