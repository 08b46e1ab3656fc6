package org.crossdock.connector.mysql;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;

/** Fits a table of MySQL to MariaDB, or the reverse. Each lacks the other's usual collations, and has twins of them. */
final class Sibling {
    /** Before any quote, since a default or a comment may hold the same words. */
    private static final Pattern CLAUSE = Pattern.compile("[^'`(]*? COLLATE[ =](\\w+)");

    private final boolean forMariaDb;
    private final Set<String> replaced = new LinkedHashSet<>();

    private Sibling(boolean forMariaDb) {
        this.forMariaDb = forMariaDb;
    }

    static Table fitted(Table table, boolean forMariaDb) {
        var sibling = new Sibling(forMariaDb);
        String options = sibling.fit(table.options());
        List<Column> columns = table.columns().stream().map(sibling::fit).toList();
        return options.equals(table.options()) && columns.equals(table.columns())
                ? table
                : table.withOptions(options).withColumns(columns).omitting(sibling.replaced.stream());
    }

    /** To MariaDB, JSON is only another name for this text. */
    private Column fit(Column column) {
        return forMariaDb && column.type().kind() == ValueType.Kind.JSON
                ? column.withType(ValueType.of(ValueType.Kind.TEXT), "longtext")
                        .withExtras(MyTypes.CHARSET_CLAUSE + "utf8mb4 COLLATE utf8mb4_bin" + column.extras())
                : column.withExtras(fit(column.extras()));
    }

    private String fit(String clauses) {
        Matcher clause = CLAUSE.matcher(clauses);
        if (!clause.lookingAt()) {
            return clauses;
        }
        String twin = twin(clause.group(1));
        if (!twin.equals(clause.group(1))) {
            replaced.add("the collation " + clause.group(1) + "; the target has " + twin);
        }
        return clauses.substring(0, clause.start(1)) + twin + clauses.substring(clause.end(1));
    }

    private String twin(String collation) {
        return forMariaDb
                ? collation
                        .replace("utf8mb4_0900_bin", "utf8mb4_nopad_bin")
                        .replace("utf8mb4_0900_", "utf8mb4_uca1400_nopad_")
                : collation
                        .replace("utf8mb4_nopad_bin", "utf8mb4_0900_bin")
                        .replaceFirst("^utf8mb4_uca1400_(?:nopad_)?(ai_ci|as_c[is])$", "utf8mb4_0900_$1");
    }
}
