package org.crossdock.tests.architecture;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** What a built bundle's manifest declares. bnd works the imports out from the classes. */
record Bundle(String name, List<String> exports, List<String> imports, List<String> required) {
    static Bundle read(Path jar) {
        try (var file = new JarFile(jar.toFile())) {
            Attributes manifest = file.getManifest().getMainAttributes();
            return new Bundle(
                    names(manifest, "Bundle-SymbolicName").get(0),
                    names(manifest, "Export-Package"),
                    names(manifest, "Import-Package"),
                    names(manifest, "Require-Bundle"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean uses(Bundle other) {
        return !equals(other) && (required.contains(other.name) || !Collections.disjoint(imports, other.exports));
    }

    @Override
    public String toString() {
        return name;
    }

    private static List<String> names(Attributes manifest, String header) {
        String clauses = manifest.getValue(header);
        return clauses == null
                ? List.of()
                : Stream.of(clauses.replaceAll("\"[^\"]*\"", "").split(","))
                        .map(clause -> clause.split(";")[0].strip())
                        .toList();
    }
}
