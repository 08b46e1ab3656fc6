package org.crossdock.engine.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verification.TableResult;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.plan.Plan;
import org.crossdock.engine.plan.Planner;
import org.crossdock.engine.plan.Rules;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.state.CutoverState;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.state.Verified;
import org.crossdock.engine.track.Tracker;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/** Ties a task's conversions, counts, verification and cutover together. Once it is cut over, the sources are not asked. */
public final class Report {
    private static final DateTimeFormatter MOMENT =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'").withZone(ZoneOffset.UTC);

    private final Task task;
    private final Map<String, String> stored;
    private final Progress progress;
    private final Optional<CutoverState> cutover;
    private final Optional<CutoverState.Crossing> crossing;
    private final Optional<Verification> verification;
    private final Page page;

    private Report(Task task, StateStore store) {
        this.task = task;
        stored = store.read();
        progress = Tracker.stored(task.name(), store);
        cutover = CutoverState.read(stored);
        crossing = cutover.flatMap(CutoverState::crossing);
        verification = Verified.read(stored).map(Verified::result);
        page = new Page("Migration report: " + task.name());
    }

    public static String of(Task task, Servers servers) {
        Target target = servers.target(task);
        StateStore store = target.state(task.name());
        Report report = new Report(task, store);
        report.summary(store.now());
        report.cutover();
        report.verification();
        report.counts();
        report.design(servers, target);
        return report.page.toString();
    }

    private void summary(Instant now) {
        page.paragraph("From "
                + task.sources().stream()
                        .map(source -> source.server().address().toString())
                        .collect(joining(", "))
                + " to " + task.target().address() + ", as of " + MOMENT.format(now) + ".");
        page.tile("Phase", sentenceCase(progress.phase()))
                .tile(
                        "Write downtime",
                        cutover.flatMap(CutoverState::opening)
                                .map(opening -> String.format(
                                        Locale.ROOT,
                                        "%.2f s",
                                        opening.downtime().toMillis() / 1000.0))
                                .orElse("–"))
                .tile(
                        "Verification",
                        verification
                                .map(result -> sentenceCase(result.verdict()))
                                .orElse("None"))
                .tile("Rows copied", Amounts.exact(progress.rowsCopied()))
                .tile("Changes applied", Amounts.exact(progress.changes().total()));
        progress.notes().forEach(page::alert);
        progress.unfollowed().forEach(problem -> page.alert("Not followed: " + problem));
        progress.mismatches().forEach(problem -> page.alert("Found by the inline check: " + problem));
        cutover.flatMap(CutoverState::lateWrites).stream()
                .flatMap(List::stream)
                .forEach(finding -> page.alert("After the final position: " + finding));
    }

    private void cutover() {
        page.heading("Cutover");
        if (crossing.isEmpty()) {
            page.paragraph("The task has not been cut over.")
                    .table(
                            List.of("Source", "Present position"),
                            progress.streams().stream().map(stream -> List.of(stream.sourceId(), stream.position())));
            return;
        }
        CutoverState state = cutover.orElseThrow();
        List<String> notes = new ArrayList<>(state.notes());
        state.lateWrites()
                .filter(List::isEmpty)
                .ifPresent(
                        none -> notes.add("When the cutover ended, the log held no write after the final position."));
        notes.add(
                state.intent().reverse()
                        ? "A reverse stream was anchored before the target took writes."
                        : "No reverse stream was asked for.");
        page.paragraph("Writes stopped at " + MOMENT.format(crossing.get().stoppedAt()) + ".")
                .table(
                        List.of("Source", "Final position"),
                        new TreeMap<>(crossing.get().positions())
                                .entrySet().stream().map(end -> List.of(end.getKey(), end.getValue())))
                .list(notes);
    }

    private void verification() {
        page.heading("Verification");
        progress.check().ifPresent(check -> page.paragraph(check.summary()));
        if (verification.isEmpty()) {
            page.paragraph("The task has not been verified.");
            return;
        }
        List<TableResult> tables = verification.get().tables();
        page.paragraph("The tables were compared at "
                        + MOMENT.format(verification.get().at()) + "."
                        + verification
                                .get()
                                .recheckedAt()
                                .map(at -> " The differences were looked at again at " + MOMENT.format(at) + ".")
                                .orElse(""))
                .table(
                        List.of("Table", "Result", "Rows", "Missing", "Extra", "Different", "Pending", "Repaired"),
                        tables.stream()
                                .map(table -> List.of(
                                        verification.get().label(table),
                                        sentenceCase(table.verdict()),
                                        table.counts().rows(),
                                        table.counts().missing(),
                                        table.counts().extra(),
                                        table.counts().different(),
                                        table.counts().pending(),
                                        table.counts().repaired())))
                .table(
                        List.of("Table", "Finding"),
                        tables.stream()
                                .flatMap(table -> findings(table)
                                        .map(finding ->
                                                List.of(verification.get().label(table), finding))));
    }

    private static Stream<String> findings(TableResult table) {
        return Stream.of(
                        table.schema().stream(),
                        table.problems().stream().map(Problem::cause),
                        table.samples().stream()
                                .map(row -> sentenceCase(row.kind()) + " row, " + row.key()
                                        + row.values().stream()
                                                .filter(value -> value.differs()
                                                        && row.kind() == Verification.RowDifference.Kind.DIFFERENT)
                                                .map(value -> "\n" + value.column() + ": " + value.source()
                                                        + " in the source, " + value.target() + " in the target")
                                                .collect(joining())))
                .flatMap(texts -> texts);
    }

    private void counts() {
        page.heading("Counts");
        if (progress.tables().isEmpty()) {
            page.paragraph("The task has not been run.");
        }
        page.table(
                List.of(
                        "Source table",
                        "Target table",
                        "Rows copied",
                        "Inserts",
                        "Updates",
                        "Deletes",
                        "Schema changes"),
                progress.tables().stream()
                        .map(table -> List.of(
                                table.source(),
                                table.target(),
                                table.rows(),
                                table.changes().inserts(),
                                table.changes().updates(),
                                table.changes().deletes(),
                                table.changes().ddl())));
    }

    private void design(Servers servers, Target target) {
        if (crossing.isPresent()) {
            List<SourceState> sources = Entries.readAll(stored);
            Map<TableName, Table> found = Table.byName(target.catalog()
                    .describe(
                            sources.stream()
                                    .flatMap(source -> source.tables().stream())
                                    .map(TableState::target)
                                    .distinct()
                                    .toList(),
                            target.designer().engine()));
            design(
                    sources.stream()
                            .flatMap(source -> conversions(
                                    source,
                                    place -> Optional.ofNullable(
                                            found.get(source.tables().get(place).target()))))
                            .toList(),
                    crossing.get().omissions());
            return;
        }
        Plan plan = Planner.plan(task, target, server -> servers.source(task, server), stored);
        design(
                plan.sources().stream()
                        .flatMap(source -> conversions(
                                source.state(),
                                place -> Optional.of(
                                        source.tables().get(place).mapping().target())))
                        .toList(),
                plan.sources().stream()
                        .flatMap(source -> source.omissions().stream())
                        .toList());
        if (!plan.problems().isEmpty()) {
            page.heading("Why the task cannot run")
                    .list(plan.problems().stream().map(Problem::toString).toList());
        }
    }

    /** @param targets by the table's place */
    private Stream<List<Object>> conversions(SourceState source, IntFunction<Optional<Table>> targets) {
        Task ruled = Rules.of(task, source.id(), stored).over(source.tables());
        List<List<Object>> conversions = new ArrayList<>();
        for (int place = 0; place < source.tables().size(); place++) {
            TableState table = source.tables().get(place);
            Map<String, String> names = Rules.targetNames(ruled, table.shape());
            for (Column column : table.shape().columns()) {
                String name = requireNonNull(names.get(column.name()));
                String to = targets.apply(place)
                        .flatMap(found -> found.column(
                                table.shard().map(shard -> shard.place(name)).orElse(name)))
                        .map(Report::definition)
                        .orElse("Left out");
                if (!to.equals(definition(column))) {
                    conversions.add(List.of(table.name(), definition(column), to));
                }
            }
        }
        return conversions.stream();
    }

    private void design(List<List<Object>> conversions, List<String> omissions) {
        page.heading("Conversions")
                .paragraph(
                        conversions.isEmpty()
                                ? "Every column keeps its name and type."
                                : "The other columns keep their names and types.")
                .table(List.of("Table", "In the source", "In the target"), conversions.stream());
        page.heading("Not carried over")
                .list(omissions.isEmpty() ? List.of("Nothing that the source's user can see.") : omissions);
    }

    private static String definition(Column column) {
        return column.name() + " " + column.declaration();
    }

    private static String sentenceCase(Enum<?> constant) {
        return constant.name().charAt(0)
                + constant.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
