package org.crossdock.task;

import java.nio.file.Path;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Secret;

/** Where a task finds a password. */
public sealed interface Password {
    /** Fails with {@code BAD_TASK} where the variable or the file is missing. */
    Secret resolve();

    record None() implements Password {
        @Override
        public Secret resolve() {
            return Secret.NONE;
        }
    }

    record Environment(String variable) implements Password {
        @Override
        public Secret resolve() {
            String value = System.getenv(variable);
            if (value == null) {
                throw new Problem(
                                Problem.Code.BAD_TASK,
                                "${env:" + variable + "}",
                                "The environment variable " + variable + " is not set.",
                                "Set it to the password, and export it.")
                        .exception();
            }
            return new Secret(value);
        }
    }

    record File(Path path) implements Password {
        @Override
        public Secret resolve() {
            // Editors end the line, and that is no part of the password.
            return new Secret(TextFiles.read(path, "password file").replaceFirst("[\r\n]+\\z", ""));
        }
    }

    record Literal(Secret secret) implements Password {
        @Override
        public Secret resolve() {
            return secret;
        }
    }
}
