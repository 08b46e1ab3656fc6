package org.crossdock.spi.schema;

import java.util.List;
import java.util.stream.Stream;

/**
 * An expression that every engine computes alike. Text is compared by code point, and arithmetic is exact.
 *
 * @param text a column's name, a value, or an operator of standard SQL
 */
public record Formula(Form form, String text, List<Formula> operands) {
    public enum Form {
        COLUMN,
        /** A number, TRUE, FALSE or NULL. */
        PLAIN,
        QUOTED,
        PREFIX,
        POSTFIX,
        /** A comparison, AND or OR. */
        INFIX,
        ARITHMETIC,
        /** The first operand is among the others. */
        IN,
        FUNCTION
    }

    public static Formula of(Form form, String text, Formula... operands) {
        return new Formula(form, text, List.of(operands));
    }

    public Stream<String> columns() {
        return form == Form.COLUMN ? Stream.of(text) : operands.stream().flatMap(Formula::columns);
    }
}
