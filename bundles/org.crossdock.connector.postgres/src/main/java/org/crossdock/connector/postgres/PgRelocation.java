package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.schema.TableName;

/** Changes the names in SQL that the server printed with an empty search path. Texts and the bodies of routines stay. */
final class PgRelocation {
    static final String NAME = "(?:\"(?:[^\"]++|\"\")*+\"|[\\w$]++)";
    private static final Pattern PIECE = Pattern.compile(
            "(?<tag>\\$(?:function|procedure)x*+\\$).*?\\k<tag>|'(?<text>(?:[^']++|'')*+)'(?<cast>::reg[a-z]++)?|(?<namespace>"
                    + NAME + ")(?:\\.(?<name>" + NAME + "))?",
            Pattern.DOTALL);

    private final Session session;
    private final Map<String, String> printed = new HashMap<>();

    PgRelocation(Session session) {
        this.session = session;
    }

    String apply(String sql, Map<TableName, TableName> moves) {
        Matcher piece = PIECE.matcher(sql);
        return piece.replaceAll(match -> Matcher.quoteReplacement(rewritten(piece, moves)));
    }

    private String rewritten(Matcher piece, Map<TableName, TableName> moves) {
        if (piece.group("cast") != null) {
            return SQL.literal(apply(piece.group("text").replace("''", "'"), moves)) + piece.group("cast");
        }
        if (piece.group("name") == null) {
            return piece.group();
        }
        TableName from = new TableName(bare(piece.group("namespace")), bare(piece.group("name")));
        TableName to = moves.get(from);
        return to == null
                ? piece.group()
                : print(to.namespace()) + "."
                        + (to.name().equals(from.name()) ? piece.group("name") : SQL.quote(to.name()));
    }

    /** As the server would, so that a definition can be compared with the one that the target has. */
    private String print(String name) {
        return printed.computeIfAbsent(
                name, unknown -> session.text("SELECT quote_ident(" + SQL.literal(unknown) + ")"));
    }

    static String bare(String name) {
        return name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
    }
}
