package org.crossdock.engine.state;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Properties;
import org.crossdock.spi.Problem;

/** The named fields of one state entry, kept as the text of a properties file so that a DBA can read it. */
final class Fields {
    private final Properties values = new Properties();

    static Fields parse(String text) {
        Fields fields = new Fields();
        try {
            fields.values.load(new StringReader(text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return fields;
    }

    Fields with(String name, Object value) {
        values.setProperty(name, value.toString());
        return this;
    }

    Optional<String> find(String name) {
        return Optional.ofNullable(values.getProperty(name));
    }

    String text(String name) {
        return find(name)
                .orElseThrow(() -> new Problem(
                                Problem.Code.STATE_MISMATCH,
                                "crossdock_meta",
                                "An entry of the task's state lacks its field " + name + ".",
                                "Restore the entry, or start again under another task name.")
                        .exception());
    }

    long number(String name) {
        return Long.parseLong(text(name));
    }

    @Override
    public String toString() {
        StringWriter text = new StringWriter();
        try {
            values.store(text, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .sorted()
                .collect(joining("\n"));
    }
}
