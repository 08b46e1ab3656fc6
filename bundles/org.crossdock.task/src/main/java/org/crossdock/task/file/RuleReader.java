package org.crossdock.task.file;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.crossdock.spi.schema.Field;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.EventKind;
import org.crossdock.task.EventRule;
import org.crossdock.task.Regex;
import org.crossdock.task.Route;
import org.crossdock.task.RowRule;
import org.crossdock.task.RuleSet;
import org.crossdock.task.TableFilter;
import org.crossdock.task.ValueRule;

/** Makes the records of the rules under the top of a checked text, or under one of its sources. */
record RuleReader(TaskText text, TaskReader values) {
    RuleSet rules(KeyPath owner) {
        KeyPath tables = owner.key("tables");
        return new RuleSet(
                new TableFilter(
                        values.list(tables.key("include"), values::pattern),
                        values.list(tables.key("within"), values::pattern),
                        values.list(tables.key("exclude"), values::pattern)),
                values.list(
                        owner.key("routes"),
                        route -> new Route(
                                values.pattern(route.key("from")),
                                values.pattern(route.key("to")),
                                values.flag(route.key("first")))),
                values.list(owner.key("columns"), this::column),
                values.list(
                        owner.key("rows"),
                        rule -> new RowRule(values.pattern(rule.key("table")), values.value(rule.key("where")))),
                values.list(owner.key("events"), this::event));
    }

    private ColumnRule column(KeyPath rule) {
        return new ColumnRule(
                values.pattern(rule.key("table")),
                values.value(rule.key("column")),
                values.flag(rule.key("drop")),
                text.value(rule.key("rename")),
                text.value(rule.key("type")),
                value(rule),
                text.value(rule.key("field"))
                        .map(path -> new Field(
                                values.value(rule.key("column")),
                                path.strip(),
                                values.constant(Field.Type.class, rule.key("as")))));
    }

    private Optional<ValueRule> value(KeyPath rule) {
        KeyPath id = rule.key("partition-id");
        if (text.has(id)) {
            return Optional.of(new ValueRule.PartitionId(
                    values.given(id.key("instance")).stream()
                            .mapToInt(Math::toIntExact)
                            .findAny(),
                    text.value(id.key("namespace")),
                    text.value(id.key("table")),
                    text.value(id.key("separator")).orElse("")));
        }
        if (text.has(rule.key("fill"))) {
            return Optional.of(new ValueRule.ShardName(
                    values.constant(ValueRule.ShardName.Part.class, rule.key("fill")),
                    text.value(rule.key("extract")).map(Regex::of),
                    values.flag(rule.key("key"))));
        }
        String prefix = text.value(rule.key("prefix")).orElse("");
        String suffix = text.value(rule.key("suffix")).orElse("");
        return (prefix + suffix).isEmpty() ? Optional.empty() : Optional.of(new ValueRule.Affix(prefix, suffix));
    }

    private EventRule event(KeyPath rule) {
        Function<String, List<EventKind>> kinds =
                key -> values.list(rule.key(key), kind -> values.constant(EventKind.class, kind));
        Function<String, List<Regex>> patterns =
                key -> values.list(rule.key(key), regex -> Regex.of(values.value(regex)));
        return new EventRule(
                values.pattern(rule.key("table")),
                kinds.apply("ignore"),
                kinds.apply("only"),
                kinds.apply("stop"),
                patterns.apply("ignore-sql"),
                patterns.apply("only-sql"),
                text.value(rule.key("old")),
                text.value(rule.key("new")));
    }
}
