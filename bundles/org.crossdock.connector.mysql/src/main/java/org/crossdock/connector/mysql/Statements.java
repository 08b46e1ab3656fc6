package org.crossdock.connector.mysql;

import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.crossdock.connector.mysql.SqlText.Token;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Reshape;
import org.crossdock.spi.source.SchemaChange;
import org.crossdock.spi.source.Subscription;

/** Tells what the statements in the log did to the followed tables. */
final class Statements {
    private static final String[] WRITES = {
        "INSERT", "UPDATE", "DELETE", "REPLACE", "LOAD", "SELECT", "DO", "CALL", "WITH"
    };

    private final MyLink link;
    private final Followed followed;

    private record Move(TableName from, TableName to) {}

    Statements(MyLink link, Subscription subscription) {
        this.link = link;
        followed = new Followed(subscription, link);
    }

    /** As CREATE TABLE ... SELECT does. */
    static boolean opensTransaction(String sql) {
        return sql.startsWith("CREATE") && sql.endsWith("START TRANSACTION");
    }

    /** Hands the sink a TRUNCATE or word of a new table, and returns any changes of schema. */
    Optional<Reshape> apply(Query query, ChangeSink sink, Function<String, CrossdockException> stop, Position past) {
        return LoggedStatement.read(link, query)
                .map(statement -> new Reshape(apply(statement, sink, stop), past, statement.shown(), statement.sql()))
                .filter(reshape -> !reshape.changes().isEmpty());
    }

    private List<SchemaChange> apply(
            LoggedStatement statement, ChangeSink sink, Function<String, CrossdockException> stop) {
        Words words = statement.words();
        if (words.sees(WRITES)) {
            if (Stream.concat(
                            Stream.of(statement.database()),
                            words.rest().stream().filter(Token::isIdentifier).map(Token::text))
                    .distinct()
                    .anyMatch(database -> !followed.in(database).isEmpty())) {
                // Its text may hold the users' data, so it is not shown.
                throw stop.apply("A session logged a statement (" + words.name().toUpperCase(Locale.ROOT)
                        + ") in place of its rows, since its binlog_format was not ROW.");
            }
        } else if (words.take("TRUNCATE TABLE", "TRUNCATE")) {
            return truncate(words.table(statement.database()), sink);
        } else if (words.take("ALTER")) {
            return alter(statement, words, sink);
        } else if (words.take("RENAME TABLE", "RENAME TABLES")) {
            words.take("IF EXISTS");
            List<Move> moves = new ArrayList<>();
            do {
                TableName from = words.table(statement.database());
                words.take("TO");
                moves.add(new Move(from, words.table(statement.database())));
            } while (words.take(","));
            return rename(statement, moves, Map.of(), sink);
        } else if (words.take("CREATE")) {
            return create(statement, words, sink);
        } else if (words.take("DROP")) {
            return drop(statement, words, sink);
        }
        return List.of();
    }

    private List<SchemaChange> truncate(TableName table, ChangeSink sink) {
        Optional<Integer> place = followed.place(table);
        if (place.filter(at -> !followed.memo(at).isEmpty()).isPresent()) {
            return obscure(table, "it was truncated during an online change");
        }
        place.ifPresent(at -> sink.change(at, new Change.Truncate()));
        return forget(table);
    }

    private List<SchemaChange> create(LoggedStatement statement, Words words, ChangeSink sink) {
        boolean replaces = words.take("OR REPLACE");
        if (words.take("DATABASE", "SCHEMA")) {
            return replaces ? dropDatabase(words.name()) : List.of();
        } else if (words.take("TABLE")) {
            boolean ifAbsent = words.take("IF NOT EXISTS");
            TableName table = words.table(statement.database());
            if (followed.place(table).isPresent()) {
                return ifAbsent ? List.of() : obscure(table, "it was made anew");
            }
            sink.tablesAppeared();
            return ifAbsent
                    ? forget(table)
                    : shadowed(table).stream()
                            .map(place -> noted(place, "", statement))
                            .toList();
        } else if (words.sees("UNIQUE INDEX", "FULLTEXT INDEX", "SPATIAL INDEX", "VECTOR INDEX", "INDEX")) {
            List<Token> head = words.until("ON");
            words.take("ON");
            String table = SQL.quote(words.table(statement.database()));
            Words index = new Words(head);
            index.until("INDEX");
            index.take("INDEX");
            String replaced = replaces ? " DROP INDEX IF EXISTS " + SQL.quote(index.name()) + "," : "";
            String columns = statement.text(words.until("WAIT", "NOWAIT", "ALGORITHM", "LOCK"));
            words.passTimeLimit();
            return asAlter(
                    statement,
                    table + replaced + " ADD " + statement.text(head) + " " + columns + " "
                            + statement.text(words.until("ALGORITHM", "LOCK")),
                    sink);
        }
        words.until("TRIGGER", "AS", "(");
        if (words.take("TRIGGER")
                && OnlineChange.isTrigger(words.table(statement.database()).name())) {
            words.until("ON");
            words.take("ON");
            return note(followed.place(words.table(statement.database())), statement);
        }
        return List.of();
    }

    private List<SchemaChange> drop(LoggedStatement statement, Words words, ChangeSink sink) {
        List<SchemaChange> changes = new ArrayList<>();
        if (words.take("DATABASE", "SCHEMA")) {
            words.take("IF EXISTS");
            return dropDatabase(words.name());
        } else if (words.sees("INDEX")) {
            String index = statement.text(words.until("ON"));
            words.take("ON");
            return asAlter(statement, SQL.quote(words.table(statement.database())) + " DROP " + index, sink);
        } else if (words.take("TRIGGER")) {
            words.take("IF EXISTS");
            TableName trigger = words.table(statement.database());
            followed.in(trigger.namespace()).stream()
                    .filter(place -> OnlineChange.of(followed.memo(place)).hasTrigger(trigger.name()))
                    .forEach(place -> changes.add(new SchemaChange.Noted(place, "")));
        } else if (words.take("TABLE", "TABLES")) {
            words.take("IF EXISTS");
            List<SchemaChange> forgotten = new ArrayList<>();
            do {
                TableName table = words.table(statement.database());
                followed.place(table).ifPresent(place -> changes.add(new SchemaChange.Dropped(place)));
                forgotten.addAll(forget(table));
            } while (words.take(","));
            forgotten.stream()
                    .filter(noted -> !changes.contains(new SchemaChange.Dropped(noted.table())))
                    .forEach(changes::add);
        }
        return changes;
    }

    private List<SchemaChange> dropDatabase(String database) {
        return followed.in(database).stream()
                .<SchemaChange>map(SchemaChange.Dropped::new)
                .toList();
    }

    private List<SchemaChange> asAlter(LoggedStatement statement, String tableAndClauses, ChangeSink sink) {
        LoggedStatement alter = statement.saying("ALTER TABLE " + tableAndClauses);
        Words words = alter.words();
        words.take("ALTER");
        return alter(alter, words, sink);
    }

    private List<SchemaChange> alter(LoggedStatement statement, Words words, ChangeSink sink) {
        boolean ignores = words.take("ONLINE IGNORE", "IGNORE ONLINE", "IGNORE");
        words.take("ONLINE");
        if (!words.take("TABLE")) {
            return List.of();
        }
        words.take("IF EXISTS");
        TableName table = words.table(statement.database());
        Words trade = new Words(words.rest());
        trade.until("TABLE");
        if (trade.take("TABLE")) {
            sink.tablesAppeared();
            return Stream.of(table, trade.table(statement.database()))
                    .flatMap(side ->
                            obscure(side, "rows moved between a partition and a table, and the log does not hold them")
                                    .stream())
                    .toList();
        }
        List<Move> moves = SqlText.items(words.rest()).stream()
                .flatMap(clause -> AlterTable.newName(clause, statement.database()).stream())
                .reduce((earlier, later) -> later)
                .filter(to -> !followed.stored(to).equals(followed.stored(table)))
                .map(to -> List.of(new Move(table, to)))
                .orElse(List.of());
        Optional<Integer> place = followed.place(table);
        if (place.isEmpty()) {
            return !moves.isEmpty()
                    ? rename(statement, moves, Map.of(), sink)
                    : ignores ? forget(table) : note(shadowed(table), statement);
        }
        Table shape = followed.shape(place.get());
        return rename(
                statement,
                moves,
                Map.of(place.get(), () -> {
                    if (ignores) {
                        throw new Unclear("ALTER IGNORE may have deleted or changed its rows");
                    }
                    return Rehearsal.of(
                            link,
                            new AlterTable(link, followed, shape, statement, words),
                            followed.staysInEngine(),
                            statement.isStrict());
                }),
                sink);
    }

    /** @param alterations what the statement did besides, by the places of the tables */
    private List<SchemaChange> rename(
            LoggedStatement statement,
            List<Move> moves,
            Map<Integer, Supplier<Rehearsal.Outcome>> alterations,
            ChangeSink sink) {
        Optional<SchemaChange> swap = swap(statement, moves);
        if (swap.isPresent()) {
            return List.of(swap.get());
        }
        Map<TableName, Optional<Integer>> moved = new HashMap<>();
        Map<Integer, TableName> lastNames = new TreeMap<>();
        alterations
                .keySet()
                .forEach(place -> lastNames.put(place, followed.shape(place).name()));
        List<SchemaChange> renames = new ArrayList<>();
        List<SchemaChange> changes = new ArrayList<>();
        for (Move move : moves) {
            Optional<Integer> place = moved.getOrDefault(followed.folded(move.from()), followed.place(move.from()));
            moved.put(followed.folded(move.from()), Optional.empty());
            moved.put(followed.folded(move.to()), place);
            TableName to = followed.stored(move.to());
            place.ifPresentOrElse(
                    at -> {
                        lastNames.put(at, to);
                        renames.add(new SchemaChange.Renamed(at, to));
                    },
                    () -> {
                        sink.tablesAppeared();
                        changes.addAll(forget(move.from()));
                    });
        }
        changes.removeIf(noted -> lastNames.containsKey(noted.table()));
        lastNames.forEach((place, name) -> {
            Table shape = followed.shape(place);
            judge(place, () -> {
                        Rehearsal.Outcome outcome = alterations
                                .getOrDefault(place, () -> Rehearsal.Outcome.unchanged(shape))
                                .get();
                        return outcome.with(Constraints.afterRename(
                                outcome.shape(), shape.name().name(), name.name(), link.isMariaDb()));
                    })
                    .ifPresent(changes::add);
        });
        changes.addAll(renames);
        return changes;
    }

    /** A table that gives way to its shadow goes on under its name. */
    private Optional<SchemaChange> swap(LoggedStatement statement, List<Move> moves) {
        if (moves.isEmpty() || OnlineChange.servedBy(moves.get(0).to()).isEmpty()) {
            return Optional.empty();
        }
        Optional<Integer> place = followed.place(moves.get(0).from());
        Move last = moves.get(moves.size() - 1);
        if (moves.size() == 2
                && followed.place(last.to()).equals(place)
                && followed.place(last.from()).isEmpty()
                && OnlineChange.servedBy(last.from()).isPresent()) {
            return place.map(at -> judge(
                            at,
                            () -> OnlineChange.of(shadowed(last.from()).equals(place) ? followed.memo(at) : "")
                                    .cutOver(
                                            link,
                                            followed,
                                            followed.shape(at),
                                            followed.stored(last.from()),
                                            statement))
                    .orElse(new SchemaChange.Noted(at, "")));
        }
        return place.filter(at -> OnlineChange.isGhosts(statement))
                .map(at -> new SchemaChange.Obscured(at, "gh-ost replaced it in two steps"));
    }

    /** Any change of its own ends what is known of a table's shadow. */
    private Optional<SchemaChange> judge(int place, Supplier<Rehearsal.Outcome> change) {
        try {
            Rehearsal.Outcome outcome = change.get();
            return outcome.equals(Rehearsal.Outcome.unchanged(followed.shape(place)))
                    ? Optional.empty()
                    : Optional.of(outcome.altered(place));
        } catch (Unclear unclear) {
            return Optional.of(new SchemaChange.Obscured(place, unclear.reason()));
        }
    }

    private List<SchemaChange> obscure(TableName table, String reason) {
        return followed.place(table)
                .<List<SchemaChange>>map(place -> List.of(new SchemaChange.Obscured(place, reason)))
                .orElseGet(() -> forget(table));
    }

    /** The place of the table whose shadow this would be. */
    private Optional<Integer> shadowed(TableName shadow) {
        return OnlineChange.shadowed(followed.stored(shadow))
                .filter(table -> followed.place(shadow).isEmpty())
                .flatMap(followed::place);
    }

    /** Adds to the memo of an online change that is known from its start. */
    private List<SchemaChange> note(Optional<Integer> place, LoggedStatement statement) {
        return place
                .filter(at -> !followed.memo(at).isEmpty())
                .map(at -> noted(at, followed.memo(at), statement))
                .stream()
                .toList();
    }

    private static SchemaChange noted(int place, String memo, LoggedStatement statement) {
        return new SchemaChange.Noted(place, memo + statement.encoded() + "\n");
    }

    /** Ends what is known of a shadow, if the table is one. */
    private List<SchemaChange> forget(TableName shadow) {
        return shadowed(shadow)
                .filter(place -> !followed.memo(place).isEmpty())
                .<SchemaChange>map(place -> new SchemaChange.Noted(place, ""))
                .stream()
                .toList();
    }
}
