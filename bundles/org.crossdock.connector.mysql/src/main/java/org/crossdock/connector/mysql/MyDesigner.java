package org.crossdock.connector.mysql;

import static java.util.Objects.requireNonNull;
import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Names;
import org.crossdock.connector.jdbc.Porting;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.spi.target.TableMapping;

/** Designs and checks MySQL tables. */
record MyDesigner(MyLink link, Names.Promises promises) implements TableDesigner {
    private static final Pattern PLAIN_TYPE =
            Pattern.compile("(?i)[a-z]+( ?\\(\\d{1,8}(, ?\\d{1,2})?\\))?( unsigned)?");

    /** These round, reorder or reinterpret what they are given, without a warning. */
    private static final Pattern LENIENT = Pattern.compile("(?is)(year|set ?\\(|float ?\\(|double ?\\().*");

    @Override
    public String engine() {
        return MysqlConnector.ENGINE;
    }

    @Override
    public List<Table> design(List<Table> tables, Object source) {
        Map<TableName, Table> byName = Table.byName(tables);
        // The names of foreign keys are unique within a database, and those of indexes within a table.
        Names names = new Names(MyDialect.NAME_LENGTH, promises, source);
        return tables.stream()
                .map(table -> table.engine().equals(engine())
                        ? Sibling.fitted(transactional(table), link.isMariaDb()).omitting(jsonLimits(table))
                        : checked(ported(table, byName), names))
                .map(table -> table.moved(
                        table.name(),
                        table.foreignKeys().stream()
                                .map(key -> Porting.named(
                                        key,
                                        names.claim(
                                                table.name().namespace(),
                                                table.name().name(),
                                                key.name()),
                                        ""))
                                .toList()))
                .toList();
    }

    /** The server gives a document only as text, which has no such types. */
    private static Stream<String> jsonLimits(Table table) {
        return table.stored().stream()
                .filter(column -> column.type().kind() == ValueType.Kind.JSON)
                .map(column -> "any SQL types inside the JSON of column " + column.name()
                        + "; a date or a binary value there becomes a string, and a short decimal a double");
    }

    private static Table transactional(Table table) {
        if (MySource.isTransactional(table)) {
            return table;
        }
        return table.withOptions(table.options()
                        .replaceFirst("ENGINE=\\w+", "ENGINE=InnoDB")
                        .replaceAll(" (ROW_FORMAT=FIXED|PAGE_CHECKSUM=\\d|TRANSACTIONAL=\\d)", ""))
                .omitting(Stream.of("its storage engine; the target table is InnoDB"));
    }

    /** A check's name is unique within its database. */
    private static Table checked(Table table, Names names) {
        // MySQL lets no check name a column that the server itself fills or changes.
        Set<String> barred = Stream.concat(
                        table.columns().stream()
                                .filter(column -> column.filler() instanceof Filler.Serial)
                                .map(Column::name),
                        table.foreignKeys().stream()
                                .filter(key -> key.onUpdate().changesChildren()
                                        || key.onDelete() == ForeignKey.Action.SET_NULL)
                                .flatMap(key -> key.columns().stream()))
                .collect(Collectors.toSet());
        return Porting.keepChecks(
                table,
                formula -> formula.columns().noneMatch(barred::contains),
                (name, formula) -> Porting.check(
                        SQL, names.claim(table.name().namespace(), table.name().name(), name), formula, ""));
    }

    private Table ported(Table source, Map<TableName, Table> all) {
        Table table = MyPorting.port(source, !link.isMariaDb());
        Names names = new Names(MyDialect.NAME_LENGTH);
        List<Index> indexes = table.indexes().stream()
                .map(index -> MyPorting.prefixed(
                        table,
                        index,
                        index.kind() == Index.Kind.PRIMARY
                                ? "PRIMARY"
                                : names.claim("", table.name().name(), index.name())))
                .toList();
        return Porting.keepKeys(
                table.withIndexes(indexes), key -> isPossible(key, source, requireNonNull(all.get(key.parent()))));
    }

    private static boolean isPossible(ForeignKey key, Table child, Table parent) {
        boolean setsNull = key.onDelete() == ForeignKey.Action.SET_NULL || key.onUpdate() == ForeignKey.Action.SET_NULL;
        int[] from = child.places(key.columns());
        int[] to = parent.places(key.parentColumns());
        return key.onDelete() != ForeignKey.Action.SET_DEFAULT
                && key.onUpdate() != ForeignKey.Action.SET_DEFAULT
                && IntStream.range(0, from.length).allMatch(i -> {
                    ValueType one = child.stored().get(from[i]).type();
                    ValueType other = parent.stored().get(to[i]).type();
                    return (child.stored().get(from[i]).nullable() || !setsNull)
                            && (one.equals(other)
                                    || one.kind() == ValueType.Kind.TEXT && other.kind() == ValueType.Kind.TEXT);
                });
    }

    @Override
    public List<String> statements(Table table) {
        return Stream.of(
                        List.of(MyDdl.of(link).create(table)),
                        MyDdl.addIndexes(table, MyDdl.lateIndexes(table)),
                        MyDdl.addForeignKeys(table, table.foreignKeys()))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public String relocate(String sql, Map<TableName, TableName> moves) {
        return SqlText.rewritten(
                sql, named -> Optional.ofNullable(moves.get(named.name())).map(SQL::quote));
    }

    @Override
    public Optional<String> obstacle(SchemaObject object) {
        return object.kind() == SchemaObject.Kind.SEQUENCE && !link.isMariaDb()
                ? Optional.of("which only MariaDB can have")
                : Optional.empty();
    }

    @Override
    public boolean loadsInAnyOrder() {
        return false;
    }

    @Override
    public boolean silencesTriggers() {
        return false;
    }

    @Override
    public Optional<ValueType> typeOf(String declaration) {
        return Optional.of(declaration)
                .filter(PLAIN_TYPE.asMatchPredicate())
                .map(text -> MyTypes.parse(SqlText.tokens(text)))
                .filter(type -> type.kind() != ValueType.Kind.OTHER
                        && !(type.kind() == ValueType.Kind.JSON && link.isMariaDb()));
    }

    static boolean fits(String name) {
        return name.length() <= MyDialect.NAME_LENGTH
                && !name.endsWith(" ")
                && name.codePoints().allMatch(Character::isBmpCodePoint);
    }

    @Override
    public List<Problem> check(List<TableMapping> tables, boolean streams) {
        List<Problem> problems = new ArrayList<>();
        if (!link.passesFence && link.control.test("SELECT @@read_only")
                || !link.isMariaDb() && link.control.test("SELECT @@super_read_only")) {
            problems.add(link.sessions.problem(
                    Problem.Code.UNWRITABLE, "The target is read-only.", "Name the primary server."));
        }
        problems.addAll(new Grants(link.control).checkWriting(tables));
        boolean foldsCase = link.control.test("SELECT @@lower_case_table_names <> 0");
        Map<String, TableName> seen = new HashMap<>();
        for (TableMapping table : tables) {
            Table target = table.target();
            problems.addAll(Porting.checkNames(
                    target,
                    MyDesigner::fits,
                    name -> name.toLowerCase(Locale.ROOT),
                    "64 characters, with no emoji and no space at the end"));
            if (foldsCase
                    && !seen.computeIfAbsent(SQL.quote(target.name()).toLowerCase(Locale.ROOT), any -> target.name())
                            .equals(target.name())) {
                problems.add(new Problem(
                        Problem.Code.SCHEMA,
                        target.name().toString(),
                        "The target ignores case in table names, and another table has this name.",
                        "Route one of them to another name."));
            }
            if (!target.options().isEmpty() && !MySource.isTransactional(target)) {
                problems.add(new Problem(
                                Problem.Code.SCHEMA,
                                target.name().toString(),
                                "The target table has no transactions, so a run that is cut short could not resume exactly.",
                                "Make it an InnoDB table on the target.")
                        .fixedBy(MyDdl.toInnoDb(target.name())));
            }
            if (table.adopted() && CreateTable.isSystemVersioned(target)) {
                problems.add(new Problem(
                                Problem.Code.SCHEMA,
                                target.name().toString(),
                                "The target table is system-versioned, so the migration's own writes would become its history.",
                                "If its history may be deleted, drop the versioning on the target, and add it again after the migration. Otherwise route the source table to another name.")
                        .fixedBy("ALTER TABLE " + SQL.quote(target.name()) + " DROP SYSTEM VERSIONING"));
            }
            checkColumns(table, problems);
        }
        Set<TableName> names =
                tables.stream().map(table -> table.target().name()).collect(Collectors.toSet());
        link
                .control
                .query(
                        row -> Map.entry(new TableName(row.getString(1), row.getString(2)), row.getString(3)),
                        "SELECT event_object_schema, event_object_table, trigger_name FROM information_schema.triggers")
                .stream()
                .filter(trigger -> names.contains(trigger.getKey()))
                .forEach(trigger -> problems.add(new Problem(
                                Problem.Code.SCHEMA,
                                trigger.getKey().toString(),
                                "Its trigger " + trigger.getValue()
                                        + " would fire on migrated rows, and MySQL cannot switch one off.",
                                "Save its definition, drop it on the target, and create it again after the migration.")
                        .fixedBy("DROP TRIGGER "
                                + SQL.quote(new TableName(trigger.getKey().namespace(), trigger.getValue())))));
        return problems;
    }

    private static void checkColumns(TableMapping table, List<Problem> problems) {
        List<Column> from = table.source().stored();
        List<Column> to = table.target().stored();
        for (int i = 0; i < to.size(); i++) {
            if (LENIENT.matcher(to.get(i).declaration()).matches()
                    && !spelling(to.get(i)).equals(spelling(from.get(i)))) {
                problems.add(new Problem(
                        Problem.Code.SCHEMA,
                        table.target().name() + ", column " + to.get(i).name(),
                        "MySQL would change values unnoticed to fit "
                                + to.get(i).declaration() + ".",
                        "Give the column a plain number or text type."));
            }
        }
    }

    /** MariaDB still gives a year its width. */
    private static String spelling(Column column) {
        return column.declaration().equals("year(4)") ? "year" : column.declaration();
    }

    @Override
    public boolean hasRows(TableName table) {
        return link.control.test("SELECT EXISTS (SELECT 1 FROM " + SQL.quote(table) + ")");
    }

    @Override
    public RowFormat copyFormat(TableMapping table) {
        return RowFormat.VALUES;
    }
}
