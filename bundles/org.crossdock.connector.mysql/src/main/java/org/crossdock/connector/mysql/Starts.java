package org.crossdock.connector.mysql;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Start;
import org.crossdock.spi.source.Subscription;

/** The positions that users give as the start of a stream. */
record Starts(MyLink link, LogServer server) {
    private static final Pattern PLACE = Pattern.compile(".+\\.\\d{1,10}:\\d{1,18}");

    Starts(MyLink link) {
        this(link, new LogServer(link));
    }

    /** Reads the log from the start to its end, since rows are decoded with the shapes that the tables have now. */
    List<Problem> check(Subscription subscription, Start start) {
        try {
            requireNoRedefinition(LogPosition.parse(position(start)), new Followed(subscription, link));
            return List.of();
        } catch (CrossdockException failure) {
            Problem problem = failure.first();
            return switch (problem.code()) {
                case LOG_LOST, LOG_EVENT, STATE_MISMATCH ->
                    List.of(new Problem(
                            problem.code(),
                            problem.subject(),
                            problem.cause(),
                            "Correct the source's start, or copy the tables with mode all."));
                case BAD_TASK -> List.of(problem);
                default -> throw failure;
            };
        }
    }

    private void requireNoRedefinition(LogPosition from, Followed followed) {
        Place end = server.lastPlace();
        try (Dump dump = server.dumpAfter(from)) {
            Place opened = end;
            do {
                Event event = dump.next();
                opened = event.opens() ? dump.begun() : opened;
                Optional<LoggedStatement> change = event.isQuery()
                        ? LoggedStatement.read(link, Query.of(event))
                                .filter(statement -> redefines(statement, followed))
                        : Optional.empty();
                if (change.isPresent()) {
                    throw refusal(
                            "The rows after the start cannot be read with the tables as they are now, since the log changes them at "
                                    + opened + ": " + change.get().shown() + ".",
                            "Bring the target up to " + dump.place()
                                    + " by other means and start there, or copy the tables with mode all.");
                }
            } while (dump.isBefore(end));
        }
    }

    /** By the names alone: tried on a table that has been through it already, a change may seem to do nothing. */
    private static boolean redefines(LoggedStatement statement, Followed followed) {
        Words words = statement.words();
        if (words.take("DROP DATABASE", "DROP SCHEMA", "CREATE OR REPLACE DATABASE", "CREATE OR REPLACE SCHEMA")) {
            words.take("IF EXISTS");
            return !followed.in(words.name()).isEmpty();
        }
        boolean listsTables = words.sees("DROP", "RENAME");
        if (!words.take("ALTER", "CREATE", "DROP", "RENAME")) {
            return false;
        }
        words.take("OR REPLACE");
        words.take("ONLINE IGNORE", "IGNORE ONLINE", "ONLINE", "IGNORE", "UNIQUE", "FULLTEXT", "SPATIAL", "VECTOR");
        if (!words.sees("TABLE", "TABLES", "INDEX") || words.sees("TABLE IF NOT EXISTS")) {
            return false;
        }
        String[] leads = words.sees("INDEX")
                ? new String[] {"ON"}
                : listsTables
                        ? new String[] {"TABLE", "TABLES", "TO", ","}
                        : new String[] {"TABLE", "RENAME TO", "RENAME AS", "RENAME"};
        for (words.until(leads); words.take(leads); words.until(leads)) {
            words.take("IF EXISTS");
            if (followed.place(words.table(statement.database())).isPresent()) {
                return true;
            }
        }
        return false;
    }

    Position position(Start start) {
        if (start instanceof Start.Offset offset) {
            return server.at(boundary(offset.place())).position();
        } else if (!(start instanceof Start.Gtids gtids)) {
            throw refusal("It has no replication slots and no oplog.", "Give binlog or gtids under start.");
        } else if (!server.hasGtids()) {
            throw refusal("Its gtid_mode is not ON.", "Give binlog under start, in place of gtids.");
        } else {
            // The server breaks the line after each comma, and its client prints that as \n.
            String set = gtids.set().replaceAll("\\s*,(\\s|\\\\n)*", ",");
            if (!server.isOfThisKind(set)) {
                throw refusal(
                        "The start's gtids are not a set of this server's kind.",
                        "Write them as " + (link.isMariaDb() ? "gtid_binlog_pos" : "gtid_executed") + " shows them.");
            }
            return LogPosition.of(server.parse(set)).position();
        }
    }

    private Place boundary(String text) {
        if (!PLACE.matcher(text).matches()) {
            throw refusal(
                    "The start's binlog is not a file with an offset.",
                    "Write it as " + server.lastPlace() + ", which is where the log ends now.");
        }
        Place place = Place.parse(text);
        List<Place> ends = server.fileEnds();
        Place end = ends.stream()
                .filter(file -> file.file().equals(place.file()))
                .findAny()
                .orElseThrow(() -> server.lost("it has the files " + ends.get(0).file() + " to "
                        + ends.get(ends.size() - 1).file() + ", and not " + place.file() + "."));
        if (end.isBefore(place)) {
            throw refusal("The start " + place + " lies past the end of its file, " + end + ".", "Correct it.");
        }
        Place before = Place.startOf(place.file());
        try (Dump dump = Dump.at(server.open(), before)) {
            while (!place.equals(before) && !place.equals(end)) {
                Place at = dump.place();
                Event event = dump.next();
                if (event.opens() || event.isMark()) {
                    if (place.isBefore(at)) {
                        throw refusal(
                                "The start " + place + " does not lie between two transactions.",
                                "The nearest places that do are " + before + " and " + at + ".");
                    }
                    before = at;
                }
            }
        }
        return place;
    }

    private CrossdockException refusal(String cause, String remedy) {
        return link.sessions.problem(Problem.Code.BAD_TASK, cause, remedy).exception();
    }
}
