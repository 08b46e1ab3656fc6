package org.crossdock.connector.mongo;

import static org.crossdock.connector.mongo.Json.doc;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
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

/** The oplog, as change streams show it. It keeps nothing for a task. A collection's memo is its id. */
record MongoLog(Link link) implements ChangeLog {
    List<Problem> checkServer() {
        if (!link.hasOplog()) {
            return List.of(
                    link.problem(
                            Problem.Code.SERVER_SETTING,
                            "It is a standalone server, which has no oplog to stream from.",
                            "Restart it with replication.replSetName set and run rs.initiate(), which makes it a replica set of one; or use mode full."));
        } else if (link.isBefore(6, 0)) {
            return List.of(link.problem(
                    Problem.Code.SERVER_SETTING,
                    "The change streams of " + link.versionText() + " do not tell of indexes and options.",
                    "Upgrade it to 6.0 or later, or use mode full."));
        }
        List<Problem> problems = new ArrayList<>(link.checkPrimary());
        if (problems.isEmpty()
                && Errors.unless(Errors.UNAUTHORIZED, this::opensStream).isEmpty()) {
            problems.add(link.problem(
                    Problem.Code.PRIVILEGE,
                    "The user may not watch the changes of the whole deployment.",
                    "Grant it the role readAnyDatabase."));
        }
        return problems;
    }

    private boolean opensStream() {
        new ChangeStream(link, doc(), Times.latest(link)).close();
        return true;
    }

    @Override
    public List<Problem> check(Subscription subscription) {
        return Stream.concat(
                        checkServer().stream(),
                        subscription.tables().stream()
                                .filter(table -> Space.of(table).isTimeSeries())
                                .map(table -> new Problem(
                                        Problem.Code.SCHEMA,
                                        table.name().toString(),
                                        "It is a time series, whose changes no change stream shows.",
                                        "Exclude it, and copy it with a task in mode full.")))
                .toList();
    }

    @Override
    public LoggedSnapshot subscribe(Subscription subscription, int readers) {
        return snapshot(subscription, readers);
    }

    @Override
    public LoggedSnapshot snapshot(Subscription subscription, int readers) {
        long time = Times.latest(link);
        return new LoggedSnapshot(new MongoSnapshot(link, OptionalLong.of(time), readers), Times.position(time));
    }

    @Override
    public List<Problem> checkStart(Subscription subscription, Start start) {
        OptionalLong time = time(start);
        if (time.isEmpty()) {
            return refusal(
                    "The start is not a timestamp or a resume token of MongoDB.",
                    "Give timestamp as SECONDS, SECONDS:ORDINAL or one 64-bit number, or resume-token as its _data.");
        } else if (Long.compareUnsigned(
                        time.getAsLong(),
                        Math.max(Times.latest(link), link.now().getEpochSecond() << Integer.SIZE))
                > 0) {
            return refusal(
                    "The start " + Times.position(time.getAsLong()) + " lies past the end of its oplog, " + end() + ".",
                    "Correct it.");
        }
        Set<TableName> names = subscription.memos().keySet();
        try {
            return ChangeStream.find(
                            link,
                            doc(ChangeStream.TYPE, doc("$in", List.of("drop", "rename"))),
                            time.getAsLong(),
                            event -> names.contains(ChangeStream.table(event, "ns"))
                                    || event.has("to") && names.contains(ChangeStream.table(event, "to")))
                    .map(
                            event -> refusal(
                                    "The collections are not those of the start, since the oplog has "
                                            + SchemaEvents.cause(event.text(ChangeStream.TYPE), event) + " at "
                                            + Times.position(event.number(ChangeStream.TIME)) + ".",
                                    "Bring the target up to that time by other means and start there, or copy the collections with mode all."))
                    .orElse(List.of());
        } catch (CrossdockException failure) {
            if (failure.problems().get(0).code() != Problem.Code.LOG_LOST) {
                throw failure;
            }
            return List.of(link.problem(
                    Problem.Code.LOG_LOST,
                    "Its oplog no longer reaches back to the start.",
                    "Correct the source's start, or copy the collections with mode all."));
        }
    }

    private List<Problem> refusal(String cause, String remedy) {
        return List.of(link.problem(Problem.Code.BAD_TASK, cause, remedy));
    }

    /** A token may lie inside a transaction, so all of that is applied, which does no harm twice. */
    private static OptionalLong time(Start start) {
        if (start instanceof Start.Token token) {
            return Times.ofToken(token.token()).stream().map(time -> time - 1).findAny();
        }
        return start instanceof Start.Timestamp timestamp ? Times.parse(timestamp.time()) : OptionalLong.empty();
    }

    @Override
    public Position subscribeAt(Subscription subscription, Start start) {
        return Times.position(time(start).orElseThrow());
    }

    @Override
    public Position end() {
        return Times.position(Times.latest(link));
    }

    @Override
    public Comparator<Position> order() {
        return Comparator.comparingLong(Times::of);
    }

    @Override
    public boolean isExact() {
        return false;
    }

    @Override
    public boolean omitsCascades() {
        return false;
    }

    @Override
    public List<Problem> checkWholeRows(TableName table) {
        return List.of(noConditions(table));
    }

    @Override
    public Condition condition(Table table, String sql) {
        throw noConditions(table.name()).exception();
    }

    private static Problem noConditions(TableName table) {
        return new Problem(
                Problem.Code.BAD_TASK,
                table.toString(),
                "A change stream shows no document as it was before a change, so no condition can be put on it.",
                "Remove the rule. For the copy alone, write a MongoDB query as where under copy.tables.");
    }

    @Override
    public Map<TableName, String> memos(Subscription subscription) {
        return new MongoCatalog(link)
                .ids(subscription.tables().stream().map(Table::name).toList());
    }

    @Override
    public boolean continues(String earlier, String later) {
        return earlier.equals(later);
    }

    @Override
    public ChangeFeed open(Subscription subscription, Position after) {
        return new MongoFeed(link, subscription, Times.of(after));
    }

    @Override
    public void include(Subscription subscription) {}

    @Override
    public void exclude(String name, TableName table) {}

    @Override
    public void unsubscribe(String name) {}
}
