package org.crossdock.connector.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.crossdock.connector.mysql.SqlText.Token;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeSink;

/** Judges the statements in the log: TRUNCATE is applied, and any other that may change a task's table stops the stream. */
final class Statements {
    private static final int SHOWN_CHARACTERS = 200;
    private static final Set<String> WRITES =
            Set.of("INSERT", "UPDATE", "DELETE", "REPLACE", "LOAD", "SELECT", "DO", "CALL", "WITH");

    /** The parts of an ALTER TABLE that change no column and no row. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(?i)((ADD|DROP|RENAME|ALTER) (UNIQUE |FULLTEXT |SPATIAL )?(INDEX|KEY)|AUTO_INCREMENT|COMMENT|FORCE|ENGINE = InnoDB|ALGORITHM|LOCK|(DIS|EN)ABLE KEYS)\\b.*",
            Pattern.DOTALL);

    private final Map<TableName, Integer> numbers = new HashMap<>();
    private final Set<String> databases = new HashSet<>();
    private final boolean foldsCase;
    private final boolean hasWideNames;

    Statements(List<Table> tables, boolean foldsCase) {
        this.foldsCase = foldsCase;
        hasWideNames = tables.stream()
                .anyMatch(table -> !US_ASCII.newEncoder().canEncode(table.name().toString()));
        for (Table table : tables) {
            numbers.put(folded(table.name()), numbers.size());
            databases.add(folded(table.name().namespace()));
        }
    }

    /** Returns whether the statement opens a transaction, as CREATE TABLE ... SELECT does. */
    boolean apply(String database, String sql, ChangeSink sink, Function<String, CrossdockException> stop) {
        List<Token> all = SqlText.tokens(sql);
        // MariaDB's SET STATEMENT ... FOR only sets variables for what follows.
        List<Token> tokens = SqlText.startsWith(all, "SET", "STATEMENT")
                ? all.subList(SqlText.after(all, "FOR").orElse(0), all.size())
                : all;
        String verb = tokens.isEmpty() ? "" : tokens.get(0).text().toUpperCase(Locale.ROOT);
        if (hasWideNames
                && tokens.stream()
                        .anyMatch(token -> token.isIdentifier() && token.text().contains("\uFFFD"))) {
            throw stop.apply("A session whose character set is not UTF-8 ran " + verb
                    + " on a name that may be one of the task's.");
        } else if (verb.equals("TRUNCATE")) {
            Optional.ofNullable(numbers.get(
                            folded(SqlText.tableAt(tokens, tokens.get(1).is("TABLE") ? 2 : 1, database))))
                    .ifPresent(number -> sink.change(number, new Change.Truncate()));
        } else if (WRITES.contains(verb) && (databases.contains(folded(database)) || namesDatabase(tokens))) {
            // Its text may hold the users' data, so it is not shown.
            throw stop.apply("A session logged a statement (" + verb
                    + ") in place of its rows, since its binlog_format was not ROW.");
        } else if (changesOurs(verb, tokens, database)) {
            String table = IntStream.range(0, tokens.size())
                    .filter(at -> isOurs(tokens, at, database))
                    .mapToObj(at -> SqlText.tableAt(tokens, at, database).toString())
                    .findFirst()
                    .orElse("a database of the task");
            throw stop.apply("The schema of " + table + " was changed, and schema changes are not carried over: "
                    + sql.substring(0, Math.min(sql.length(), SHOWN_CHARACTERS)).replaceAll("\\s+", " ") + ".");
        }
        return verb.equals("CREATE") && sql.endsWith("START TRANSACTION");
    }

    private boolean changesOurs(String verb, List<Token> tokens, String database) {
        if (SqlText.startsWith(tokens, "DROP", "DATABASE")
                || SqlText.startsWith(tokens, "DROP", "SCHEMA")
                || SqlText.startsWith(tokens, "CREATE", "OR", "REPLACE", "DATABASE")) {
            return namesDatabase(tokens);
        }
        List<Token> head = tokens.subList(0, Math.min(4, tokens.size()));
        int first = SqlText.after(head, "TABLE")
                .orElse(SqlText.after(head, "TABLES").orElse(-1));
        if (first < 0 || SqlText.after(head, "TEMPORARY").isPresent()) {
            return false;
        }
        List<Token> rest = tokens.subList(
                first + (SqlText.startsWith(tokens.subList(first, tokens.size()), "IF", "EXISTS") ? 2 : 0),
                tokens.size());
        return switch (verb) {
            case "DROP", "RENAME" ->
                IntStream.range(0, rest.size())
                        .anyMatch(at -> (at == 0 || !rest.get(at - 1).is(".")) && isOurs(rest, at, database));
            case "CREATE" -> tokens.get(1).is("OR") && isOurs(rest, 0, database);
            case "ALTER" ->
                isOurs(rest, 0, database)
                        ? !isHarmless(rest) || SqlText.after(head, "IGNORE").isPresent()
                        : IntStream.range(1, rest.size())
                                .anyMatch(at -> rest.get(at - 1).is("TABLE") && isOurs(rest, at, database));
            default -> false;
        };
    }

    private static boolean isHarmless(List<Token> alter) {
        return SqlText.items(alter.subList(alter.size() > 1 && alter.get(1).is(".") ? 3 : 1, alter.size())).stream()
                .allMatch(item -> HARMLESS.matcher(item.stream()
                                .map(token -> token.kind() == SqlText.Kind.NAME ? "`" : token.text())
                                .collect(joining(" ")))
                        .matches());
    }

    private boolean isOurs(List<Token> tokens, int at, String database) {
        return tokens.get(at).isIdentifier() && numbers.containsKey(folded(SqlText.tableAt(tokens, at, database)));
    }

    private boolean namesDatabase(List<Token> tokens) {
        return tokens.stream().anyMatch(token -> token.isIdentifier() && databases.contains(folded(token.text())));
    }

    private TableName folded(TableName table) {
        return new TableName(folded(table.namespace()), folded(table.name()));
    }

    private String folded(String name) {
        return foldsCase ? name.toLowerCase(Locale.ROOT) : name;
    }
}
