package org.crossdock.ui.tasks;

import java.util.List;
import java.util.Optional;
import org.crossdock.task.Task;
import org.crossdock.task.file.KeyPath;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.tasks.model.Parsed;
import org.crossdock.ui.tasks.model.Routing;
import org.crossdock.ui.tasks.model.RuleEffect;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;

/** Shows what one rule does to the real tables, and what the servers have against the task as it stands. */
final class RulePanel {
    private final Banner banner;
    private final Grid<RuleEffect> effects;
    private final LiveRouting routing;
    private final Background planning;
    private Optional<Task> task = Optional.empty();
    private Optional<KeyPath> rule = Optional.empty();
    private Routing routed = Routing.UNKNOWN;

    RulePanel(Composite parent, Banner banner) {
        this.banner = banner;
        effects = new Grid<>(parent, "Rule preview", SWT.BORDER);
        effects.column("Source table", 14, RuleEffect::table).grow(1);
        effects.column("What this rule does", 26, RuleEffect::text)
                .tinted(effect -> effect.counts() ? Tone.TEXT : Tone.WARNING)
                .grow(3);
        planning = Background.oneAtATime(parent);
        routing = new LiveRouting(parent, true, (ruled, next) -> {
            routed = next;
            render();
        });
    }

    void show(Parsed parsed, Optional<KeyPath> selected) {
        rule = selected;
        if (!parsed.valid().equals(task) || task.isEmpty()) {
            task = parsed.valid();
            planning.forget();
            banner.show(parsed.problems());
            task.ifPresent(valid -> {
                routing.update(valid);
                planning.fetch(
                        "Planning " + valid.name(), () -> Previews.of(valid).problems(), banner::show, banner::show);
            });
        }
        render();
    }

    private void render() {
        effects.whenEmpty(
                task.isEmpty()
                        ? "The preview returns once the task has no errors."
                        : rule.isEmpty()
                                ? ""
                                : routed.complete() ? "No selected table matches this rule." : routed.summary());
        effects.setRows(task.flatMap(valid -> rule.map(path -> RuleEffect.of(valid, path, routed)))
                .orElse(List.of()));
    }
}
