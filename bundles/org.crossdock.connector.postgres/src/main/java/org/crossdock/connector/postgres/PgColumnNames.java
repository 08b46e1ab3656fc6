package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;
import static org.crossdock.connector.postgres.PgRelocation.NAME;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Formula;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;

/** Changes the names of columns in an expression or a definition that the server printed, where keywords are in upper case. */
final class PgColumnNames {

    private static final Pattern PIECE = Pattern.compile("'(?:[^']++|'')*+'|(?:::|\\.|COLLATE |USING |CONSTRAINT )"
            + NAME + "(?: varying| precision|(?:\\(\\d\\))? with(?:out)? time zone)?|(?<column>" + NAME + ")(?![.(])|"
            + NAME);

    private PgColumnNames() {}

    /** The given columns come out in quotes, whether or not their names change. */
    static String renamed(String sql, Map<String, String> names) {
        Matcher piece = PIECE.matcher(sql);
        return piece.replaceAll(match -> {
            String column = piece.group("column");
            String name = column == null || column.matches("[A-Z\\d].*") ? null : names.get(PgRelocation.bare(column));
            return Matcher.quoteReplacement(name == null ? piece.group() : SQL.quote(name));
        });
    }

    static List<String> renamed(List<String> columns, Map<String, String> names) {
        return columns.stream()
                .map(column -> names.getOrDefault(column, column))
                .toList();
    }

    static Index renamed(Index index, Map<String, String> names) {
        return new Index(
                index.name(),
                index.kind(),
                index.parts().stream()
                        .map(part ->
                                new Index.Part(names.getOrDefault(part.column(), part.column()), part.descending()))
                        .toList(),
                index.portable(),
                renamed(index.definition(), names));
    }

    static Check renamed(Check check, Map<String, String> names) {
        return new Check(
                check.name(),
                renamed(check.definition(), names),
                check.formula().map(formula -> renamed(formula, names)));
    }

    private static Formula renamed(Formula formula, Map<String, String> names) {
        return new Formula(
                formula.form(),
                formula.form() == Formula.Form.COLUMN
                        ? names.getOrDefault(formula.text(), formula.text())
                        : formula.text(),
                formula.operands().stream()
                        .map(operand -> renamed(operand, names))
                        .toList());
    }

    /** @param parentNames those of the parent's columns */
    static ForeignKey renamed(ForeignKey key, Map<String, String> names, Map<String, String> parentNames) {
        return new ForeignKey(
                key.name(),
                renamed(key.columns(), names),
                key.parent(),
                renamed(key.parentColumns(), parentNames),
                key.onUpdate(),
                key.onDelete(),
                renamed(key.extras(), names));
    }

    /** The table with other names for these columns, wherever it mentions them. */
    static Table renamed(Table table, Map<String, String> names) {
        List<Column> columns = table.columns().stream()
                .map(column -> column.withName(names.getOrDefault(column.name(), column.name()))
                        .withFiller(
                                column.filler() instanceof Filler.Computed computed
                                        ? new Filler.Computed(renamed(computed.sql(), names))
                                        : column.filler()))
                .toList();
        Inheritance inheritance = table.inheritance();
        return table.moved(
                        table.name(),
                        table.foreignKeys().stream()
                                .map(key -> renamed(key, names, key.parent().equals(table.name()) ? names : Map.of()))
                                .toList())
                .withColumns(columns)
                .withIndexes(table.indexes().stream()
                        .map(index -> renamed(index, names))
                        .toList())
                .withChecks(table.checks().stream()
                        .map(check -> renamed(check, names))
                        .toList())
                .withOptions(renamed(table.options(), names))
                .withInheritance(new Inheritance(
                        inheritance.parents(),
                        Set.copyOf(renamed(List.copyOf(inheritance.columns()), names)),
                        inheritance.checks()));
    }
}
