package org.crossdock.ui.kit;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;

/** A folder of records, each a properties file stamped with a version. A file that cannot be read is left alone. */
public final class Shelf {
    private static final String VERSION = "1";
    private static final String SUFFIX = ".properties";

    private final Path folder;

    public Shelf(Path folder) {
        this.folder = folder;
    }

    /** One stored record. */
    public record Card(String id, Properties fields) {
        public Card(String id) {
            this(id, new Properties());
        }

        /** Empty where the field is absent. */
        public String get(String field) {
            return fields.getProperty(field, "");
        }

        public Card with(String field, Object value) {
            fields.setProperty(field, value.toString());
            return this;
        }
    }

    public <T> List<T> readAll(Function<Card, T> decode) {
        List<T> records = new ArrayList<>();
        File[] files = folder.toFile().listFiles((parent, name) -> name.endsWith(SUFFIX));
        for (File file : files == null ? new File[0] : files) {
            try (Reader reader = Files.newBufferedReader(file.toPath())) {
                Card card = new Card(file.getName().substring(0, file.getName().length() - SUFFIX.length()));
                card.fields().load(reader);
                if (!card.get("version").equals(VERSION)) {
                    throw new IOException("its version is not " + VERSION);
                }
                records.add(decode.apply(card));
            } catch (IOException | RuntimeException failure) {
                System.getLogger(Shelf.class.getName())
                        .log(System.Logger.Level.WARNING, "Skipped " + file + ": " + failure);
            }
        }
        return records;
    }

    public void write(Card card) {
        StringWriter text = new StringWriter();
        try {
            card.with("version", VERSION).fields().store(text, null);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        AtomicFiles.write(folder.resolve(card.id() + SUFFIX), text.toString());
    }

    public void delete(String id) {
        Path file = folder.resolve(id + SUFFIX);
        try {
            Files.deleteIfExists(file);
        } catch (IOException failure) {
            throw Failures.cannotWrite(file, failure);
        }
    }
}
