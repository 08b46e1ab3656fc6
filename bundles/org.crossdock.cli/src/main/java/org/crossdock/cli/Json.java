package org.crossdock.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the members of a JSON object. */
final class Json {
    private static final int VERSION = 1;

    private final JsonGenerator generator;

    private Json(JsonGenerator generator) {
        this.generator = generator;
    }

    /** One line, stamped with the version of the format. */
    static String document(Consumer<Json> members) {
        var text = new StringWriter();
        try (JsonGenerator generator = new JsonFactory().createGenerator(text)) {
            new Json(generator).object(json -> members.accept(json.put("version", VERSION)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Takes a number, a boolean, a list or null as it is, an enum by its name in lower case, and all else as text. */
    Json put(String name, @Nullable Object value) {
        write(() -> generator.writeFieldName(name));
        value(value);
        return this;
    }

    Json object(String name, Consumer<Json> members) {
        write(() -> generator.writeFieldName(name));
        object(members);
        return this;
    }

    <T> Json objects(String name, List<T> items, BiConsumer<Json, T> members) {
        write(() -> generator.writeArrayFieldStart(name));
        items.forEach(item -> object(json -> members.accept(json, item)));
        write(generator::writeEndArray);
        return this;
    }

    private void object(Consumer<Json> members) {
        write(generator::writeStartObject);
        members.accept(this);
        write(generator::writeEndObject);
    }

    private void value(@Nullable Object value) {
        if (value instanceof List<?> list) {
            write(generator::writeStartArray);
            list.forEach(this::value);
            write(generator::writeEndArray);
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            write(() -> generator.writeObject(value));
        } else {
            write(() ->
                    generator.writeString(value instanceof Enum<?> constant ? Text.word(constant) : value.toString()));
        }
    }

    private interface Step {
        void write() throws IOException;
    }

    private static void write(Step step) {
        try {
            step.write();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
