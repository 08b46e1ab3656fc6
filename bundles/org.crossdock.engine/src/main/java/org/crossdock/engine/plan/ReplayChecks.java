package org.crossdock.engine.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.KeyFilter;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.target.Target;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.StreamOptions;
import org.crossdock.task.Task;

/** Commands cannot be taken apart, so a target that replays them gets whole tables as they are, all from one snapshot. */
public final class ReplayChecks {
    private ReplayChecks() {}

    /** @param selected the tables that the task selects now */
    static List<Problem> check(Task task, Target target, List<TableSummary> selected, Optional<SourceState> stored) {
        if (!target.replays()) {
            return task.keys().equals(KeyFilter.NONE)
                    ? List.of()
                    : List.of(new Problem(
                            Problem.Code.BAD_TASK,
                            "Task " + task.name(),
                            "The section keys is for a store of keys, and this target holds tables.",
                            "Remove it, and filter with rows and events."));
        }
        List<Problem> problems = new ArrayList<>();
        new TreeMap<>(options(task)).forEach((option, used) -> {
            if (used) {
                problems.add(lacking(task, option, "Remove it. The section keys can filter keys and commands."));
            }
        });
        Set<TableName> now = selected.stream().map(TableSummary::name).collect(Collectors.toSet());
        stored.map(state -> state.all().stream().map(TableState::name).collect(Collectors.toSet()))
                .filter(then -> !then.equals(now))
                .ifPresent(then -> problems.add(changeOfTables(task)));
        return problems;
    }

    private static Map<String, Boolean> options(Task task) {
        CopyOptions copy = task.copy();
        StreamOptions stream = task.stream();
        return Map.ofEntries(
                Map.entry("columns", !task.columns().isEmpty()),
                Map.entry("rows", !task.rules().rows().isEmpty()),
                Map.entry("events", !task.rules().events().isEmpty()),
                Map.entry("copy.tables", !copy.tables().isEmpty()),
                Map.entry("copy.bulk: false", !copy.bulk()),
                Map.entry("copy.content: schema", copy.content() == CopyOptions.Content.SCHEMA),
                Map.entry("copy.existing: append", copy.existing() == CopyOptions.Existing.APPEND),
                Map.entry("stream.two-way", stream.twoWay()),
                Map.entry("stream.check", stream.check()),
                Map.entry("stream.heartbeat", stream.heartbeat().isPresent()),
                Map.entry(
                        "a source's replica",
                        task.sources().stream()
                                .anyMatch(source -> source.replica().isPresent())));
    }

    public static Problem changeOfTables(Task task) {
        return lacking(
                task,
                "adding, dropping or copying again a part of a task that has begun",
                "Give a new part a task of its own, or reset this one and run it with copy.existing: truncate.");
    }

    private static Problem lacking(Task task, String what, String remedy) {
        return new Problem(
                Problem.Code.BAD_TASK,
                "Task " + task.name(),
                "A " + task.target().address().scheme() + " target does not support " + what + ".",
                remedy);
    }
}
