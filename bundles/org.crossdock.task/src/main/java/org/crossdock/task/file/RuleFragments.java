package org.crossdock.task.file;

import static org.crossdock.task.file.Fragments.list;
import static org.crossdock.task.file.Fragments.unless;

import java.util.List;
import java.util.function.Function;
import org.crossdock.task.EventKind;
import org.crossdock.task.EventRule;
import org.crossdock.task.RuleSet;
import org.crossdock.task.TableFilter;
import org.crossdock.task.TablePattern;
import org.crossdock.task.ValueRule;
import org.crossdock.task.file.Fragment.Keys;

/** Rules as a file states them. */
final class RuleFragments {
    private RuleFragments() {}

    static Keys rules(Keys start, RuleSet rules) {
        TableFilter tables = rules.tables();
        return start.with(
                        "tables",
                        unless(tables, TableFilter.NONE)
                                .map(given -> Keys.NONE
                                        .with(
                                                "include",
                                                list(tables.include(), Fragment::of)
                                                        .orElse(new Fragment.Items(List.of())))
                                        .with("within", list(tables.within(), Fragment::of))
                                        .with("exclude", list(tables.exclude(), Fragment::of))))
                .with("routes", list(rules.routes(), Fragments::route))
                .with("columns", list(rules.columns(), Fragments::columnRule))
                .with("rows", list(rules.rows(), rule -> about(rule.table()).with("where", rule.where())))
                .with("events", list(rules.events(), RuleFragments::event));
    }

    private static Keys about(TablePattern table) {
        return Keys.NONE.with("table", table.toString());
    }

    private static Keys event(EventRule rule) {
        Function<EventKind, Fragment> word = kind -> Fragment.of(TaskKeys.word(kind));
        return about(rule.table())
                .with("ignore", list(rule.ignore(), word))
                .with("only", list(rule.only(), word))
                .with("stop", list(rule.stop(), word))
                .with("ignore-sql", list(rule.ignoreSql(), Fragment::of))
                .with("only-sql", list(rule.onlySql(), Fragment::of))
                .with("old", rule.oldRow())
                .with("new", rule.newRow());
    }

    static Keys value(Keys start, ValueRule value) {
        if (value instanceof ValueRule.Affix affix) {
            return start.with("prefix", unless(affix.prefix(), "")).with("suffix", unless(affix.suffix(), ""));
        }
        if (value instanceof ValueRule.PartitionId id) {
            return start.with(
                    "partition-id",
                    Keys.NONE
                            .with("instance", id.instance().stream().boxed().findAny())
                            .with("namespace", id.namespace())
                            .with("table", id.table())
                            .with("separator", unless(id.separator(), "")));
        }
        ValueRule.ShardName name = (ValueRule.ShardName) value;
        return start.with("fill", TaskKeys.word(name.part()))
                .with("extract", name.extract())
                .with("key", unless(name.key(), false));
    }
}
