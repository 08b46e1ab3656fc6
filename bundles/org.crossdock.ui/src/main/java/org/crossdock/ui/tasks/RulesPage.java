package org.crossdock.ui.tasks;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.Key;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskEdits;
import org.crossdock.task.file.TaskText;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Outline;
import org.eclipse.swt.widgets.Composite;

/** The routes and the column rules, in the order in which they decide. */
final class RulesPage extends EntriesPage {
    RulesPage(TaskEditor editor) {
        super(editor, "Rules");
    }

    @Override
    List<Outline.Entry> entries(TaskText yaml) {
        return Outline.rules(yaml);
    }

    @Override
    String introduction() {
        return Outline.ruleLists().stream()
                .map(key -> Outline.itemTitle(key) + "s: " + key.help())
                .collect(joining("\n\n", "Without rules, tables and columns keep their names.\n\n", ""));
    }

    @Override
    void addButtons(Composite bar) {
        List<Key> lists = Outline.ruleLists();
        for (Key list : lists) {
            KeyPath path = KeyPath.of(list.name());
            Fragment blank = new Fragment.Keys(list.children().stream()
                    .filter(Key::required)
                    .map(key -> Map.entry(key.name(), Fragment.of(key.kind() == Key.Text.PATTERN ? "*.*" : "")))
                    .toList());
            Widgets.button(
                    bar,
                    "Add " + Outline.itemTitle(list).toLowerCase(Locale.ROOT),
                    () -> append(path, text -> TaskEdits.add(text, path, blank)));
        }
        IntStream.range(0, Math.floorMod(-lists.size(), 3)).forEach(gap -> Widgets.label(bar, ""));
        move(bar, "Move &up", -1);
        move(bar, "Move &down", 1);
    }

    private void move(Composite bar, String label, int by) {
        Function<Outline.Entry, KeyPath> next = entry -> entry.path().parent().item(entry.index() + by);
        button(bar, label, entry -> has(next.apply(entry)), entry -> {
            document().edit(text -> TaskEdits.move(text, entry.path().parent(), entry.index(), entry.index() + by));
            select(next.apply(entry));
        });
    }

    @Override
    boolean reveal(KeyPath place) {
        boolean mine =
                Outline.ruleLists().stream().anyMatch(list -> place.toString().startsWith(list.name()));
        if (mine) {
            select(place);
        }
        return mine;
    }
}
