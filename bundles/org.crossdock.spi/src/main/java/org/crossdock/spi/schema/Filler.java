package org.crossdock.spi.schema;

/** What the server puts in a column when an insert does not. */
public sealed interface Filler {
    Filler NONE = new None();

    record None() implements Filler {}

    /** A value, in the form of {@code ValueText}. */
    record Constant(String text) implements Filler {}

    /** The current date and time. */
    record Now() implements Filler {}

    /**
     * The next value of a counter. Its details are empty unless it is a sequence that goes to its own engine.
     *
     * @param sequence its name in its table's namespace
     */
    record Serial(String sequence, String declaration, String options) implements Filler {
        public Serial() {
            this("", "", "");
        }
    }

    /** A default that only the table's own engine understands. */
    record Expression(String sql) implements Filler {}

    /** A generated column, with its whole clause. */
    record Computed(String sql) implements Filler {}
}
