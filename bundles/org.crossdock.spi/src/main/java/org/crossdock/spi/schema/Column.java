package org.crossdock.spi.schema;

/**
 * A column.
 *
 * @param declaration its type as its engine writes it
 * @param extras further clauses for its engine, such as a collation
 */
public record Column(
        String name,
        ValueType type,
        String declaration,
        boolean nullable,
        Filler filler,
        String extras,
        String comment) {
    public Column withType(ValueType replacement, String declared) {
        return new Column(name, replacement, declared, nullable, filler, extras, comment);
    }

    public Column withFiller(Filler replacement) {
        return new Column(name, type, declaration, nullable, replacement, extras, comment);
    }

    public Column withName(String replacement) {
        return new Column(replacement, type, declaration, nullable, filler, extras, comment);
    }

    public Column withNullable(boolean replacement) {
        return new Column(name, type, declaration, replacement, filler, extras, comment);
    }

    public Column withExtras(String replacement) {
        return new Column(name, type, declaration, nullable, filler, replacement, comment);
    }
}
