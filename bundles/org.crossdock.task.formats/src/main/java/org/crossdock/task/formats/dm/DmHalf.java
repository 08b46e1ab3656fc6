package org.crossdock.task.formats.dm;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.task.Regex;
import org.crossdock.task.TablePattern;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.formats.read.Setting;

/**
 * One half of a pattern of ours, as DM can write it.
 *
 * @param wildcard if DM's wildcards can express it
 * @param name if it is one plain name
 */
record DmHalf(Optional<String> wildcard, String regex, Optional<String> name) {
    private static final Pattern PIECE = Pattern.compile("(?s)\\\\?(.)");

    record Pair(DmHalf schema, DmHalf table) {
        /** Fails for a pattern that DM cannot express at all. */
        static Pair of(String pattern) {
            TablePattern halves = TablePattern.parse(pattern);
            return new Pair(DmHalf.of(halves.namespace()), DmHalf.of(halves.name()));
        }

        /** As the keys of a rule, where only some take a regular expression. */
        Fragment.Keys rule(boolean takesRegex) {
            if (!takesRegex && (schema.wildcard.isEmpty() || table.wildcard.isEmpty())) {
                throw Setting.objection(
                        "For such a rule, DM has no regular expressions, and a * only at the end of a name.",
                        "Write the pattern so.");
            }
            return Fragment.Keys.NONE
                    .with("schema-pattern", schema.text())
                    .with(
                            "table-pattern",
                            Optional.of(table).filter(half -> !half.isAll()).map(DmHalf::text));
        }
    }

    private static DmHalf of(String half) {
        if (half.startsWith("!/")) {
            throw Setting.objection("DM has no pattern for the names that do not match.", "Name those that do.");
        }
        if (half.startsWith("/")) {
            return half.equals("/.*/")
                    ? new DmHalf(Optional.of("?*"), ".*", Optional.empty())
                    : new DmHalf(Optional.empty(), half.substring(1, half.length() - 1), Optional.empty());
        }
        StringBuilder plain = new StringBuilder();
        StringBuilder regex = new StringBuilder();
        boolean starred = false;
        boolean expressible = !half.startsWith("~");
        for (Matcher piece = PIECE.matcher(half); piece.find(); ) {
            boolean star = piece.group().equals("*");
            expressible &= !starred && (star || !"*?[".contains(piece.group(1)));
            starred |= star;
            plain.append(piece.group(1));
            regex.append(star ? ".*" : Regex.quote(piece.group(1)));
        }
        return new DmHalf(
                expressible ? Optional.of(plain.toString()) : Optional.empty(),
                regex.toString(),
                starred ? Optional.empty() : Optional.of(plain.toString()));
    }

    boolean isAll() {
        return wildcard.equals(Optional.of("*"));
    }

    String text() {
        return wildcard.orElse("~^(?:" + regex + ")$");
    }
}
