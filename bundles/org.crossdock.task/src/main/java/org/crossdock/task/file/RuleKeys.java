package org.crossdock.task.file;

import static org.crossdock.task.file.TaskKeys.choice;
import static org.crossdock.task.file.TaskKeys.optional;
import static org.crossdock.task.file.TaskKeys.required;
import static org.crossdock.task.file.TaskKeys.section;

import java.util.List;
import java.util.stream.Stream;
import org.crossdock.spi.schema.Field;
import org.crossdock.task.EventKind;
import org.crossdock.task.ValueRule;
import org.crossdock.task.file.Key.Flag;
import org.crossdock.task.file.Key.Items;
import org.crossdock.task.file.Key.Section;
import org.crossdock.task.file.Key.Text;
import org.crossdock.task.file.Key.Whole;

/** The keys of the rules, which both the task and each source may have. */
final class RuleKeys {
    private static final Section TABLES = section(
            required(
                    "include",
                    new Items(Text.PATTERN),
                    "The tables to migrate, as NAMESPACE.TABLE. Either half may hold * or be a /REGEX/, such as [\"shop.*\"]."),
            optional("within", new Items(Text.PATTERN), "If given, an included table must also match one of these."),
            optional("exclude", new Items(Text.PATTERN), "The included tables to leave out."));

    private static final Section ROUTE = section(
            required("from", Text.PATTERN, "The source tables that this route takes, such as \"shop.*\"."),
            required(
                    "to",
                    Text.PATTERN,
                    "Where they go. A * stands for the table's own namespace or name, as in \"public.*\"."),
            optional(
                    "first",
                    new Flag(),
                    "false",
                    "Decides before all other routes. Among several such, the order counts."));

    private static final Key TABLE =
            required("table", Text.PATTERN, "The source tables that this rule is for, such as shop.orders.");

    private static final Section PARTITION_ID = section(
            optional("instance", new Whole(0, 15), "The number of the source."),
            optional("namespace", Text.PLAIN, "What stands before the number, from 0 to 127, in the namespace's name."),
            optional("table", Text.PLAIN, "What stands before the number, from 0 to 255, in the table's name."),
            optional("separator", Text.PLAIN, "What stands between each of those and its number, such as _."));

    private static final Section COLUMN = section(
            TABLE,
            required("column", Text.PLAIN, "The column's exact name in the source, or the name of the column to fill."),
            optional("rename", Text.PLAIN, "The column's name in the target."),
            optional("type", Text.PLAIN, "The column's type, in the target's own dialect."),
            optional("drop", new Flag(), "false", "Leaves the column out of the target."),
            optional("prefix", Text.PLAIN, "Text to put before each value."),
            optional("suffix", Text.PLAIN, "Text to put after each value."),
            optional(
                    "field",
                    Text.PLAIN,
                    "Adds the column, and reads it from this path of each MongoDB document, such as address.city."),
            optional(
                    "as",
                    choice(Field.Type.values()),
                    TaskKeys.word(Field.Type.STRING),
                    "The type of the field's values."),
            optional(
                    "fill",
                    choice(ValueRule.ShardName.Part.values()),
                    "Adds the column, and fills it with the source's id or the name of the namespace or table."),
            optional(
                    "extract",
                    Text.REGEX,
                    "Fills it with only what the groups of this regular expression find in that name."),
            optional(
                    "key",
                    new Flag(),
                    "false",
                    "Adds the filled column to the key and the other unique indexes of a table that the task creates."),
            optional(
                    "partition-id",
                    PARTITION_ID,
                    "Puts the shard's numbers into the high bits of each id, as DM does."));

    private static final Section ROW =
            section(TABLE, required("where", Text.PLAIN, "The condition that a row must meet, in the source's SQL."));

    private static final Items KINDS = new Items(choice(EventKind.values()));

    private static final Section EVENT = section(
            TABLE,
            optional("ignore", KINDS, "The kinds of change to leave out."),
            optional("only", KINDS, "The kinds of change to carry over, if not all."),
            optional(
                    "stop",
                    new Items(choice(Stream.of(EventKind.values())
                            .filter(EventKind::canBeHeld)
                            .toArray(EventKind[]::new))),
                    "The changes of schema before which to stop for a decision."),
            optional(
                    "ignore-sql",
                    new Items(Text.REGEX),
                    "Leaves out the changes of schema in whose statement one of these regular expressions occurs."),
            optional(
                    "only-sql",
                    new Items(Text.REGEX),
                    "Leaves out the changes of schema in whose statement none of them does."),
            optional("old", Text.PLAIN, "Ignores an update or a delete only if the row met this condition before it."),
            optional(
                    "new",
                    Text.PLAIN,
                    "Ignores an insert or an update only if the row meets this condition after it."));

    static final List<Key> ALL = List.of(
            optional("tables", TABLES, "Which tables to migrate, as in include: [\"shop.*\"]."),
            optional(
                    "routes",
                    new Items(ROUTE),
                    "Other names for tables in the target. A route for tables goes before one for whole namespaces, and two of one kind may not match the same table."),
            optional(
                    "columns",
                    new Items(COLUMN),
                    "Rules that rename, retype, drop or fill columns, or map their values. The first rule that matches decides."),
            optional(
                    "rows",
                    new Items(ROW),
                    "Conditions on rows, which hold in the copy, the stream and the verification."),
            optional(
                    "events",
                    new Items(EVENT),
                    "Changes that the stream leaves out. Every rule that matches applies."));

    private RuleKeys() {}
}
