package org.crossdock.ui.tasks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.Key;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskEdits;
import org.crossdock.task.file.TaskText;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Outline;
import org.crossdock.ui.tasks.model.Outline.RuleList;
import org.crossdock.ui.tasks.model.Parsed;
import org.crossdock.ui.tasks.model.Sources;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.jspecify.annotations.Nullable;

/** The rules of the task and of its sources, in the order in which they decide, and what the selected one does. */
final class RulesPage extends EntriesPage {
    private static final String EVERY_SOURCE = "Every source";

    private @Nullable Combo scope;

    RulesPage(TaskEditor editor) {
        super(editor, "Rules");
    }

    @Override
    List<Outline.Entry> entries(TaskText yaml) {
        String[] owners = Stream.concat(
                        Stream.of(EVERY_SOURCE),
                        yaml.items(Sources.LIST).stream()
                                .map(source -> yaml.value(source.key("id")).orElse("")))
                .toArray(String[]::new);
        if (!Arrays.equals(requireNonNull(scope).getItems(), owners)) {
            scope.setItems(owners);
            scope.select(0);
        }
        return Outline.rules(yaml);
    }

    @Override
    String introduction() {
        return Stream.of(RuleList.values())
                .map(list -> list.title() + "s: " + list.key().help())
                .collect(joining(
                        "\n\n", "Without rules, all rows travel, and tables and columns keep their names.\n\n", ""));
    }

    @Override
    void addButtons(Composite bar) {
        Combo owner = Widgets.choice(bar, "Add rules for", List.of(EVERY_SOURCE));
        scope = owner;
        owner.select(0);
        ((GridData) owner.getLayoutData()).horizontalSpan = 2;
        for (RuleList list : RuleList.values()) {
            Fragment blank = new Fragment.Keys(list.key().children().stream()
                    .filter(Key::required)
                    .map(key -> Map.entry(key.name(), Fragment.of(key.kind() == Key.Text.PATTERN ? "*.*" : "")))
                    .toList());
            Widgets.button(bar, "Add " + list.title().toLowerCase(Locale.ROOT), () -> {
                int source = owner.getSelectionIndex() - 1;
                KeyPath path = list.under(source < 0 ? KeyPath.ROOT : Sources.LIST.item(source));
                append(path, text -> TaskEdits.add(text, path, blank));
            });
        }
        IntStream.range(0, Math.floorMod(-RuleList.values().length, 3)).forEach(gap -> Widgets.label(bar, ""));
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
    BiConsumer<Parsed, Optional<Outline.Entry>> addPreview(SashForm column, Banner banner) {
        RulePanel panel = new RulePanel(Widgets.side(column), banner);
        column.setWeights(68, 32);
        return (parsed, entry) -> panel.show(parsed, entry.map(Outline.Entry::path));
    }

    @Override
    boolean reveal(KeyPath place) {
        boolean mine = place.steps().stream()
                .anyMatch(step -> Stream.of(RuleList.values())
                        .anyMatch(list -> list.under(KeyPath.ROOT).steps().equals(List.of(step))));
        if (mine) {
            select(place);
        }
        return mine;
    }
}
