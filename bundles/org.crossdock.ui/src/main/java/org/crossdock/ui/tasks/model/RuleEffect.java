package org.crossdock.ui.tasks.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.Event;
import org.crossdock.task.EventKind;
import org.crossdock.task.EventRule;
import org.crossdock.task.Route;
import org.crossdock.task.RowRule;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.task.ValueRule;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskKeys;
import org.crossdock.ui.tasks.model.Outline.RuleList;

/**
 * What a rule does to one of the tables that it matches.
 *
 * @param counts false where another rule goes first, or the table does not fit
 */
public record RuleEffect(String table, String text, boolean counts) {
    private record Said(String text, boolean counts) {}

    /** For the rule at a path, over the tables that the task takes. */
    public static List<RuleEffect> of(Task file, KeyPath rule, Routing routing) {
        int index = new Outline.Entry(rule, "", "").index();
        List<RuleEffect> effects = new ArrayList<>();
        for (int i = 0; i < file.sources().size(); i++) {
            SourceSpec source = file.sources().get(i);
            for (RuleList list : RuleList.values()) {
                boolean own = list.under(Sources.LIST.item(i)).equals(rule.parent());
                if (own || list.under(KeyPath.ROOT).equals(rule.parent())) {
                    String origin = file.sources().size() > 1 ? source.id() + ": " : "";
                    Function<TableName, Optional<Said>> telling =
                            telling(file, source, list, own ? index : index + count(source, list));
                    routing.taken().stream()
                            .filter(row -> row.sourceId().equals(source.id()))
                            .map(row -> row.table().name())
                            .forEach(table -> telling.apply(table)
                                    .ifPresent(said ->
                                            effects.add(new RuleEffect(origin + table, said.text(), said.counts()))));
                }
            }
        }
        return effects;
    }

    private static int count(SourceSpec source, RuleList list) {
        return switch (list) {
            case ROUTES -> source.rules().routes().size();
            case COLUMNS -> source.rules().columns().size();
            case ROWS -> source.rules().rows().size();
            case EVENTS -> source.rules().events().size();
            case SCANS -> source.copy().map(copy -> copy.tables().size()).orElse(0);
        };
    }

    /** @param index among the source's rules followed by the task's */
    private static Function<TableName, Optional<Said>> telling(Task file, SourceSpec source, RuleList list, int index) {
        Task task;
        try {
            task = file.forSource(source.id());
        } catch (CrossdockException misfit) {
            return table -> Optional.of(refused(misfit));
        }
        return switch (list) {
            case ROUTES -> where(task.routes().get(index), Route::from, (route, table) -> route(task, route, table));
            case COLUMNS ->
                where(task.columns().get(index), ColumnRule::table, (rule, table) -> column(task, rule, table));
            case ROWS ->
                where(
                        task.rules().rows().get(index),
                        RowRule::table,
                        (rule, table) -> new Said(
                                "Keeps the rows where "
                                        + String.join(
                                                ", and where ", task.rules().conditionsFor(table)),
                                true));
            case EVENTS -> where(task.rules().events().get(index), EventRule::table, RuleEffect::events);
            case SCANS ->
                where(
                        task.copy().tables().get(index),
                        CopyOptions.ScanRule::table,
                        (rule, table) -> scan(task, rule, table));
        };
    }

    private static <R> Function<TableName, Optional<Said>> where(
            R rule, Function<R, TablePattern> pattern, BiFunction<R, TableName, Said> effect) {
        return table ->
                Optional.of(table).filter(pattern.apply(rule)::matches).map(matched -> effect.apply(rule, matched));
    }

    private static Said route(Task task, Route route, TableName table) {
        List<Route> deciding = task.rules().routesFor(table);
        if (!deciding.contains(route)) {
            return new Said("Nothing: the route " + deciding.get(0) + " goes first", false);
        }
        return deciding.size() == 1
                ? new Said("Sends it to " + route.apply(table), true)
                : new Said("Conflicts with the route " + deciding.get(deciding.indexOf(route) == 0 ? 1 : 0), false);
    }

    private static Said column(Task task, ColumnRule rule, TableName table) {
        if (!task.ruleFor(table, rule.column()).orElseThrow().equals(rule)) {
            return new Said("Nothing: an earlier rule is for " + rule.column(), false);
        }
        try {
            return new Said(
                    Stream.of(
                                    Optional.of("is dropped").filter(any -> rule.drop()),
                                    rule.rename().map("is called "::concat),
                                    rule.type().map("is of type "::concat),
                                    rule.valueFor(table).map(RuleEffect::example))
                            .flatMap(Optional::stream)
                            .reduce((one, other) -> one + ", and " + other)
                            .map(text -> "Column " + rule.column() + " " + text)
                            .orElse("Column " + rule.column() + " stays as it is"),
                    true);
        } catch (CrossdockException misfit) {
            return refused(misfit);
        }
    }

    private static Said refused(CrossdockException misfit) {
        return new Said(misfit.problems().get(0).cause(), false);
    }

    private static String example(ValueRule.Fixed value) {
        if (value instanceof ValueRule.Affix affix) {
            return "has " + affix.prefix() + "abc" + affix.suffix() + " for abc";
        }
        return value instanceof ValueRule.HighBits high
                ? "has " + (high.bits() | 1) + " for 1"
                : "is filled with " + ((ValueRule.Constant) value).text();
    }

    private static Said events(EventRule rule, TableName table) {
        List<String> parts = new ArrayList<>();
        BiConsumer<String, Predicate<Event>> tell = (verb, test) -> {
            Predicate<EventKind> all = group -> Stream.of(EventKind.values())
                    .filter(kind -> kind.is(group) && kind != EventKind.DDL && kind != EventKind.DML)
                    .allMatch(kind -> test.test(Event.of(kind)));
            List<EventKind> kinds = Stream.of(EventKind.values()).filter(all).toList();
            kinds.stream()
                    .filter(kind -> kinds.stream().noneMatch(group -> group != kind && kind.is(group)))
                    .map(TaskKeys::word)
                    .reduce((one, other) -> one + ", " + other)
                    .ifPresent(words -> parts.add(verb + words));
        };
        tell.accept("Leaves out ", rule::drops);
        tell.accept("Leaves out, by their rows, some of ", rule::dropsSome);
        tell.accept("Stops at ", rule::stops);
        if (!rule.ignoreSql().isEmpty() || !rule.onlySql().isEmpty()) {
            parts.add("Leaves out changes of schema by their SQL");
        }
        return new Said(parts.isEmpty() ? "Leaves nothing out" : String.join(". ", parts), true);
    }

    private static Said scan(Task task, CopyOptions.ScanRule rule, TableName table) {
        return task.copy().ruleFor(table).orElseThrow().equals(rule)
                ? new Said(
                        rule.where().map("Copies the rows where "::concat).orElse("Copies all rows")
                                + rule.column().map(", cut on "::concat).orElse(""),
                        true)
                : new Said("Nothing: an earlier rule is for this table", false);
    }
}
