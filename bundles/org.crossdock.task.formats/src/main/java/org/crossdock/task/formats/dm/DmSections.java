package org.crossdock.task.formats.dm;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.crossdock.task.formats.read.Setting;

/** The named rules and settings of a task, which count only where an instance names them. */
final class DmSections {
    private static final List<String> SECTIONS = List.of(
            "routes",
            "filters",
            "expression-filter",
            "block-allow-list",
            "black-white-list",
            "column-mappings",
            "mydumpers",
            "loaders",
            "syncers",
            "validators");

    private final Setting root;
    private final Set<Setting> used = new HashSet<>();

    DmSections(Setting root) {
        this.root = root;
    }

    /** @param sections where to look, in this order */
    List<Setting> named(Setting names, String... sections) {
        List<Setting> found = names.each(name -> root.keys(sections).stream()
                .map(section -> section.key(name))
                .filter(Setting::isPresent)
                .findFirst()
                .orElseThrow(() -> Setting.objection(
                        "Nothing under " + sections[0] + " has this name.", "Define it there, or correct the name.")));
        used.addAll(found);
        if (!found.isEmpty()) {
            names.became("what it names, for this source");
        }
        return found;
    }

    /** The settings that an instance names or holds itself. */
    Setting config(Setting instance, String unit, String inlineKey) {
        Setting name = instance.key(unit + "-config-name");
        Setting inline = instance.key(inlineKey);
        if (name.isGiven() && inline.isGiven()) {
            inline.refuse("The instance also has " + name.name() + ".", "Keep one of them.");
        }
        return named(name, unit + "s").stream().findFirst().orElse(inline);
    }

    void closeUnused() {
        SECTIONS.stream()
                .flatMap(section -> root.key(section).members().stream())
                .filter(member -> !used.contains(member))
                .forEach(member -> member.noEffect("No instance uses it."));
    }
}
