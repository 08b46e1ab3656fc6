package org.crossdock.task;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the small text files that make up a task. */
public final class TextFiles {
    /** The most bytes in a file, or characters in a text. */
    public static final int LIMIT = 4 << 20;

    private TextFiles() {}

    /**
     * The file's text, without a byte order mark.
     *
     * @param role what messages call the file, such as "task file"
     */
    public static String read(Path file, String role) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LIMIT + 1);
            if (bytes.length > LIMIT) {
                throw tooLarge(file, role);
            }
            Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes));
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return text.toString();
        } catch (NoSuchFileException e) {
            throw refusal(file, "The " + role + " does not exist.", "Check the path.");
        } catch (AccessDeniedException e) {
            throw refusal(file, "The " + role + " may not be read by this user.", "Check its owner and permissions.");
        } catch (CharacterCodingException e) {
            throw refusal(file, "The " + role + " is not UTF-8 text.", "Save it as UTF-8.");
        } catch (IOException e) {
            throw refusal(file, "The " + role + " cannot be read: " + e.getMessage() + ".", "Check the path.");
        }
    }

    public static CrossdockException tooLarge(Path file, String role) {
        return refusal(
                file, "The " + role + " is larger than the limit of 4 MiB.", "Check that this is the right file.");
    }

    private static CrossdockException refusal(Path file, String cause, String remedy) {
        return new Problem(Problem.Code.BAD_TASK, file.toString(), cause, remedy).exception();
    }
}
