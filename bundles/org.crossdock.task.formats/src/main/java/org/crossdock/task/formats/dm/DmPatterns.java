package org.crossdock.task.formats.dm;

import java.util.regex.Pattern;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Names;
import org.crossdock.task.formats.write.Tables;

/** DM's wildcards, and its regular expressions after a tilde. */
final class DmPatterns {
    private static final Pattern SIGNS = Pattern.compile("\\?|\\[!?[^\\]\\[]++]");

    private DmPatterns() {}

    static Names names(String pattern) {
        return pattern.startsWith("~")
                ? Names.containing(pattern.substring(1))
                : Names.glob(
                        pattern,
                        SIGNS,
                        sign -> sign.equals("?")
                                ? "."
                                : sign.replace("\\", "\\\\")
                                        .replace("[^", "[\\^")
                                        .replace("[!", "[^"));
    }

    static Names required(Setting pattern) {
        return pattern.require().as(DmPatterns::names).orElse(Names.ALL);
    }

    static boolean isForTables(Setting rule) {
        return rule.key("table-pattern").isGiven();
    }

    /** The tables of a rule, which goes into the given key of ours. */
    static Tables of(Setting rule, String ours) {
        rule.keys("schema-pattern", "table-pattern").stream()
                .filter(Setting::isGiven)
                .forEach(key -> key.became(ours));
        return new Tables(
                required(rule.key("schema-pattern")),
                rule.key("table-pattern").as(DmPatterns::names).orElse(Names.ALL));
    }
}
