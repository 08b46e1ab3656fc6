package org.crossdock.engine.follow;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.Blueprint;
import org.crossdock.engine.plan.SchemaEvents;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Subscription;
import org.crossdock.task.Event;
import org.crossdock.task.EventKind;
import org.crossdock.task.StreamOptions;

/**
 * What the source has that the task selects and does not follow.
 *
 * @param arrival those that can be taken in
 * @param obstacles what keeps the others out
 * @param ignored new tables that the task's policy leaves out
 */
record Survey(Optional<Arrival> arrival, List<Problem> obstacles, List<TableName> ignored) {

    static List<TableSummary> unfollowed(Lane lane) {
        Set<TableName> followed =
                lane.plan().state().tables().stream().map(TableState::name).collect(Collectors.toSet());
        return lane.selection().tables().stream()
                .filter(table -> !followed.contains(table.name()))
                .toList();
    }

    static Survey take(Lane lane) {
        while (true) {
            lane.halt().check();
            Map<Boolean, List<TableSummary>> byConsent =
                    unfollowed(lane).stream().collect(Collectors.partitioningBy(table -> isWanted(lane, table.name())));
            List<TableName> others = requireNonNull(byConsent.get(false)).stream()
                    .map(TableSummary::name)
                    .toList();
            if (lane.task().stream().schemaChanges() == StreamOptions.SchemaPolicy.STOP && !others.isEmpty()) {
                List<Problem> news = asProblems(others, "stream.schema-changes is stop");
                return new Survey(
                        Optional.of(new Arrival(List.of(), Set.of(), lane.log().end(), news)), news, List.of());
            }
            Optional<Survey> survey = attempt(lane, requireNonNull(byConsent.get(true)), others);
            if (survey.isPresent()) {
                return survey.get();
            }
        }
    }

    private static boolean isWanted(Lane lane, TableName table) {
        return lane.task().stream().schemaChanges() == StreamOptions.SchemaPolicy.APPLY
                        && !needsIgnoredCreation(lane, table)
                || lane.plan().rules().additions().containsKey(table)
                || lane.plan().state().waiting().stream()
                        .anyMatch(waiting -> waiting.name().equals(table));
    }

    private static boolean needsIgnoredCreation(Lane lane, TableName table) {
        return SchemaEvents.verdict(lane.task(), table, Event.of(EventKind.CREATE_TABLE, table))
                        == StreamOptions.SchemaPolicy.IGNORE
                && Blueprint.describe(
                                lane.target(),
                                lane.plan().source(),
                                List.of(lane.task().route(table)))
                        .isEmpty();
    }

    /** Empty if the tables changed meanwhile. Shapes that are the same before and after a position are those at it. */
    private static Optional<Survey> attempt(Lane lane, List<TableSummary> sizes, List<TableName> ignored) {
        if (sizes.isEmpty()) {
            return Optional.of(new Survey(Optional.empty(), List.of(), ignored));
        }
        List<TableName> names = sizes.stream().map(TableSummary::name).toList();
        Map<TableName, Table> shapes = lane.selection().describe(names);
        BooleanSupplier steady = () ->
                shapes.size() == names.size() && shapes.equals(lane.selection().describe(names));
        try {
            Admission admission = new Admission(lane, sizes, shapes);
            List<TableState> admitted = admission.admitted();
            Subscription subscription =
                    lane.selection().subscription(lane.plan().state(), admitted);
            // A source may refuse its own writes to a table that it keeps changes of and cannot identify the rows of.
            lane.plan().state().waiting().stream()
                    .map(TableState::name)
                    .filter(name ->
                            admitted.stream().noneMatch(table -> table.name().equals(name)))
                    .forEach(name -> lane.log().exclude(subscription.name(), name));
            lane.log().include(subscription);
            Map<TableName, String> memos = lane.log().memos(subscription);
            Arrival arrival = new Arrival(
                    admitted.stream()
                            .map(table -> table.withShape(table.shape(), memos.getOrDefault(table.name(), "")))
                            .toList(),
                    admission.uncopied(),
                    lane.log().end(),
                    List.of());
            return Optional.of(new Survey(
                            Optional.of(arrival).filter(any -> !admitted.isEmpty()), admission.obstacles(), ignored))
                    .filter(any -> steady.getAsBoolean());
        } catch (CrossdockException failure) {
            if (steady.getAsBoolean()) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    /** Why tables are not followed. */
    List<Problem> reasons(Lane lane, Set<TableName> addedEarlier) {
        // Whoever added a table during this run had a file that does not exclude it.
        List<Problem> excluded = lane.plan().rules().additions().keySet().stream()
                .filter(table -> !addedEarlier.contains(table)
                        && lane.task().tables().excludedBy(table).isPresent())
                .map(table -> new Problem(
                        Problem.Code.BAD_TASK,
                        table.toString(),
                        "It was added, but this run has read a file that excludes it.",
                        "Start the run again with the changed file."))
                .toList();
        return Stream.of(
                        obstacles,
                        asProblems(
                                ignored,
                                lane.task().stream().schemaChanges() == StreamOptions.SchemaPolicy.APPLY
                                        ? "an event rule leaves its creation out"
                                        : "stream.schema-changes is ignore"),
                        excluded)
                .flatMap(List::stream)
                .toList();
    }

    private static List<Problem> asProblems(List<TableName> newTables, String reason) {
        return newTables.stream()
                .map(
                        table -> new Problem(
                                Problem.Code.SCHEMA_CHANGE,
                                table.toString(),
                                "The table is new to the task, and " + reason + ".",
                                "Add it with add-table or in the workbench, or exclude it, and run the task again if it has stopped."))
                .toList();
    }
}
