package org.crossdock.connector.mysql;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlStateStore;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.TableMapping;

/** What the user may do, its active roles included, and the statements that give it more. */
final class Grants {
    static final List<String> ROWS = List.of("SELECT", "INSERT", "UPDATE", "DELETE");
    static final List<String> TARGET =
            List.of("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP", "INDEX", "REFERENCES");

    private static final String NAME = "(\\*|`(?:[^`]|``)+`)";
    private static final Pattern LINE =
            Pattern.compile("(?s)(GRANT|REVOKE) (.+?) ON " + NAME + "\\." + NAME + " (?:TO|FROM) .*");
    private static final Pattern PATTERN_PART = Pattern.compile("(?s)\\\\?(.)");
    private static final Pattern USED = Pattern.compile(
            "ALL PRIVILEGES|SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|INDEX|LOCK TABLES|REPLICATION (SLAVE|CLIENT)|BINLOG MONITOR");
    private static final String ALL = "ALL PRIVILEGES";
    private static final int NO_GRANT_TABLES = 1290;

    /** An empty name stands for all. */
    private record Line(boolean grants, List<String> privileges, String database, String table) {
        boolean gives(String privilege) {
            return privileges.contains(privilege) || privileges.contains(ALL);
        }

        String scope() {
            return database.isEmpty() ? "" : " on " + database + "." + (table.isEmpty() ? "*" : table);
        }

        boolean covers(String name) {
            return database.isEmpty() || database.equalsIgnoreCase(name) || name.matches(asRegex(database));
        }
    }

    private final Session session;
    private final List<Line> lines;

    Grants(Session session) {
        this.session = session;
        lines = read(session).stream()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .map(line -> new Line(
                        line.group(1).equals("GRANT"),
                        List.of(line.group(2).split(", ?", -1)),
                        bare(line.group(3)),
                        bare(line.group(4))))
                .toList();
    }

    private static List<String> read(Session session) {
        try {
            return session.texts("SHOW GRANTS");
        } catch (CrossdockException failure) {
            if (MyLink.failedWith(failure, NO_GRANT_TABLES)) {
                return List.of("GRANT " + ALL + " ON *.* TO all");
            }
            throw failure;
        }
    }

    private static String bare(String name) {
        return name.equals("*") ? "" : name.substring(1, name.length() - 1).replace("``", "`");
    }

    private static String asRegex(String pattern) {
        return PATTERN_PART
                .matcher(pattern)
                .results()
                .map(part -> switch (part.group()) {
                    case "%" -> ".*";
                    case "_" -> ".";
                    default -> Pattern.quote(part.group(1));
                })
                .collect(joining("", "(?is)", ""));
    }

    /** Whether the user has one of these on the whole server. */
    boolean hasGlobal(String... privileges) {
        return giving(privileges).anyMatch(line -> line.database().isEmpty());
    }

    boolean hasAnywhere(String... privileges) {
        return giving(privileges).findAny().isPresent();
    }

    private Stream<Line> giving(String... privileges) {
        return lines.stream()
                .filter(line -> line.grants() && Stream.of(privileges).anyMatch(line::gives));
    }

    /** Those of the privileges that a migration uses, each with where it holds. */
    List<String> used() {
        return lines.stream()
                .filter(Line::grants)
                .flatMap(line -> line.privileges().stream()
                        .filter(USED.asMatchPredicate())
                        .map(privilege -> privilege + line.scope()))
                .toList();
    }

    /** Those of the privileges that the user has neither on the table nor above it. A table with no name stands for its database. */
    List<String> lacking(TableName table, List<String> privileges) {
        List<Line> near = lines.stream()
                .filter(line -> line.covers(table.namespace())
                        && (line.table().isEmpty() || line.table().equalsIgnoreCase(table.name())))
                .toList();
        return privileges.stream()
                .filter(privilege -> {
                    boolean revoked = near.stream().anyMatch(line -> !line.grants() && line.gives(privilege));
                    return near.stream()
                            .noneMatch(line -> line.grants()
                                    && line.gives(privilege)
                                    && !(revoked && line.database().isEmpty()));
                })
                .toList();
    }

    /** A problem if the user lacks any of the privileges on one of these tables of a database. */
    Optional<Problem> require(
            String database, Stream<String> tables, List<String> privileges, String side, String consequence) {
        List<String> missing = tables.flatMap(table -> lacking(new TableName(database, table), privileges).stream())
                .distinct()
                .toList();
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of(new Problem(
                                Problem.Code.PRIVILEGE,
                                "Database " + database,
                                "The " + side + "'s user lacks " + String.join(", ", missing) + ", so " + consequence
                                        + ".",
                                "Grant that on the " + side + ".")
                        .fixedBy(onDatabase(database, missing)));
    }

    /** The server heeds only the closest pattern, so the statement repeats what wider ones give. */
    String onDatabase(String database, List<String> privileges) {
        List<String> all = Stream.concat(
                        lines.stream()
                                .filter(line -> line.grants()
                                        && line.table().isEmpty()
                                        && !line.database().isEmpty()
                                        && !line.database().equals(database)
                                        && line.covers(database))
                                .flatMap(line -> line.privileges().stream()),
                        privileges.stream())
                .distinct()
                .toList();
        return on(
                SQL.quote(database.replace("\\", "\\\\").replace("%", "\\%")) + ".*",
                all.contains(ALL) ? ALL : String.join(", ", all));
    }

    String on(String what, String privileges) {
        return "GRANT " + privileges + " ON " + what + " TO " + account();
    }

    String account() {
        String account = session.text("SELECT CURRENT_USER()");
        int at = account.lastIndexOf('@');
        return SQL.quote(account.substring(0, at)) + "@" + SQL.quote(account.substring(at + 1));
    }

    /** What a target's user lacks to keep the state, and to make and fill these tables. */
    List<Problem> checkWriting(List<TableMapping> tables) {
        String consequence = "the task cannot write there";
        List<Problem> problems = new ArrayList<>();
        boolean hasState = MyStateStore.exists(session);
        require(
                        SqlStateStore.SCHEMA,
                        Stream.of("tasks", "entries"),
                        hasState ? ROWS : with(ROWS, "CREATE"),
                        "target",
                        consequence)
                .ifPresent(problems::add);
        tables.stream()
                .collect(Collectors.groupingBy(
                        table -> table.target().name().namespace(), LinkedHashMap::new, Collectors.toList()))
                .forEach((database, some) -> {
                    List<Table> own = some.stream()
                            .filter(table -> !table.adopted())
                            .map(TableMapping::target)
                            .toList();
                    List<String> needed = own.isEmpty() ? ROWS : with(ROWS, "CREATE", "ALTER");
                    boolean refers =
                            own.stream().anyMatch(table -> !table.foreignKeys().isEmpty());
                    require(
                                    database,
                                    some.stream()
                                            .map(table -> table.target().name().name()),
                                    refers ? with(needed, "REFERENCES") : needed,
                                    "target",
                                    consequence)
                            .ifPresent(problems::add);
                });
        return problems;
    }

    /** For a table that the user may not even describe. */
    Problem hidden(TableName table, boolean ofTarget) {
        String side = ofTarget ? "target" : "source";
        return new Problem(
                Problem.Code.PRIVILEGE,
                table.toString(),
                "The " + side + "'s user may not look at this table.",
                "Grant it the privileges on the " + side + ".",
                ofTarget
                        ? List.of(
                                onDatabase(table.namespace(), TARGET),
                                onDatabase(SqlStateStore.SCHEMA, with(ROWS, "CREATE")))
                        : List.of(on(SQL.quote(table), "SELECT")));
    }

    private static List<String> with(List<String> privileges, String... more) {
        return Stream.concat(privileges.stream(), Stream.of(more)).toList();
    }
}
