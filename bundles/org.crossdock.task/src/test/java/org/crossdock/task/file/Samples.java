package org.crossdock.task.file;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.crossdock.task.Task;

/** Texts that the tests share. */
final class Samples {
    static final Path ORIGIN = Path.of("/tasks/shop.yaml");

    static final String SHOP = """
            # The shop 🛒
            version: 1
            name: shop   # as in the state
            sources:
              - id: main
                url: mysql://app@db1:3306
                password: ${env:SHOP_PASSWORD}
            target:
              url: postgresql://app@pg1:5432/shop
            tables:
              include: ["shop.*"]
            """;

    private static final List<String> PIECES = List.of(
            "a",
            "B",
            "7",
            " ",
            "\n",
            "\r",
            "\t",
            "\"",
            "'",
            "\\",
            "#",
            " #",
            ": ",
            ":",
            "- ",
            "-",
            "*",
            "&",
            "!",
            "|",
            ">",
            "%",
            "@",
            "`",
            ",",
            "[",
            "]",
            "{",
            "}",
            "?",
            "~",
            "null",
            "true",
            "<b>",
            "é",
            "😀",
            "\u0000",
            "\u0085",
            "\u2028",
            "\ufeff",
            "---",
            "${env:X}");

    private Samples() {}

    /** Text made of all that means something to YAML. */
    static String awkward(Random random) {
        return random.ints(random.nextInt(1, 5), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining());
    }

    static Task parse(String text) {
        return TaskFile.parse(text, ORIGIN);
    }
}
