package org.crossdock.connector.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.source.Scan;

/** Checks what a task says about how to read a table. */
public final class Scans {
    /** Quoted text and names. A backslash or a dollar is let through nowhere else, since the engines read those differently. */
    private static final Pattern QUOTED = Pattern.compile("'[^'\\\\]*+'|\"[^\"\\\\]*+\"");

    private Scans() {}

    public static List<Problem> check(Session session, Dialect dialect, Scan scan) {
        List<Problem> problems = new ArrayList<>();
        Table table = scan.table();
        scan.column()
                .filter(name -> table.stored().stream()
                                .noneMatch(column -> column.name().equals(name) && dialect.isOrdered(column))
                        || table.indexes().stream()
                                .noneMatch(index ->
                                        index.portable() && index.columns().indexOf(name) == 0))
                .ifPresent(name -> problems.add(new Problem(
                        Problem.Code.BAD_TASK,
                        table.name() + ", scan-column " + name,
                        "No index of the table starts with such a column in an order that ranges can use, so every chunk would scan the whole table.",
                        "Name an indexed number, date or short text, or remove scan-column.")));
        scan.filter()
                .flatMap(filter -> objection(session, dialect.quote(table.name()), filter))
                .ifPresent(cause -> problems.add(new Problem(
                        Problem.Code.BAD_TASK,
                        table.name() + ", where",
                        cause,
                        "Write one condition in the source's SQL, as it would follow WHERE.")));
        return problems;
    }

    private static Optional<String> objection(Session session, String table, String filter) {
        String bare = QUOTED.matcher(filter).replaceAll(" ");
        int depth = 0;
        for (int at = 0; at < bare.length() && depth >= 0; at++) {
            depth += bare.charAt(at) == '(' ? 1 : bare.charAt(at) == ')' ? -1 : 0;
        }
        if (depth != 0
                || Pattern.compile("[;'\"\\\\$#]|--|/\\*|`(?![\\w ]*`)")
                        .matcher(bare.replaceAll("`[\\w ]*`", " "))
                        .find()) {
            return Optional.of(
                    "The condition has an unmatched parenthesis or quote, a semicolon, a comment or a backslash.");
        }
        try {
            session.execute("SELECT 1 FROM " + table + " WHERE (" + filter + ") LIMIT 0");
            return Optional.empty();
        } catch (CrossdockException failure) {
            return Optional.of("The source cannot run the condition: " + Sessions.sentence(Session.refusal(failure)));
        }
    }
}
