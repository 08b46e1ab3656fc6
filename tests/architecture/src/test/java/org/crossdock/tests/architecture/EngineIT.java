package org.crossdock.tests.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.servers.Product;
import org.junit.jupiter.api.Test;

/** Rules within the engine, which no manifest shows. They are read from its source. */
class EngineIT {
    private static final Path ROOT =
            Product.repository().resolve("bundles/org.crossdock.engine/src/main/java/org/crossdock/engine");

    /** Each may use only those before it. All may use the two that the bundle exports. */
    private static final List<String> PACKAGES = List.of(
            "state", "track", "connect", "work", "plan", "edit", "lane", "stream", "copy", "merge", "follow", "verify",
            "inline", "phase", "files", "assess", "report", "cutover", "station", "run");

    private static final Pattern INNER_PACKAGE =
            Pattern.compile("org\\.crossdock\\.engine\\.(?!progress\\.)([a-z]+)\\.");
    private static final Pattern COMMENT = Pattern.compile("(?m)^\\s*(//|/\\*|\\*).*");
    private static final Pattern DATABASE =
            Pattern.compile("(?i)mysql|mariadb|postgres|mongo|\\bredis|\\bhive|thrift|hdfs|binlog|replica identity");

    @Test
    void everyPackageHasItsPlaceAndUsesOnlyThoseBeforeIt() throws IOException {
        assertThat(ROOT.toFile().list((folder, name) -> !name.endsWith(".java") && !name.equals("progress")))
                .containsExactlyInAnyOrderElementsOf(PACKAGES);

        for (String name : PACKAGES) {
            for (Path file : sourcesIn(ROOT.resolve(name))) {
                assertThat(INNER_PACKAGE.matcher(codeOf(file)).results().map(use -> use.group(1)))
                        .as("what %s uses", ROOT.relativize(file))
                        .isSubsetOf(PACKAGES.subList(0, PACKAGES.indexOf(name) + 1));
            }
        }
    }

    @Test
    void onlyTheListOfAddOnsNamesADatabase() throws IOException {
        List<String> naming = new ArrayList<>();
        for (Path file : sourcesIn(ROOT)) {
            if (DATABASE.matcher(codeOf(file)).find()) {
                naming.add(ROOT.relativize(file).toString());
            }
        }

        assertThat(naming).containsExactly("AddOn.java");
    }

    private static List<Path> sourcesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private static String codeOf(Path file) throws IOException {
        return COMMENT.matcher(Files.readString(file)).replaceAll("");
    }
}
