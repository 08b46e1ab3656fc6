package org.crossdock.engine.assess;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.crossdock.engine.Preview;
import org.crossdock.engine.copy.ChunkSizes;
import org.crossdock.engine.plan.ObjectPlan;
import org.crossdock.engine.plan.Plan;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.Assessor;
import org.crossdock.spi.assess.Demand;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Target;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.Task;

/** Finds what does not forbid a plan, but what a DBA would mend first. It writes nothing. */
public record Assessment(Task task, Plan plan, Target target) {
    /** Beside the workers': the catalog's, the log's, and one that locks or beats. */
    private static final int OTHER_CONNECTIONS = 3;

    /** The inline check's: the catalog's and the reader's. */
    private static final int CHECK_CONNECTIONS = 2;

    private static final int HERALD_CONNECTIONS = 1;

    public List<Problem> warnings() {
        List<Problem> warnings = new ArrayList<>();
        Assessor ofTarget = target.assessor();
        for (SourcePlan source : plan.sources()) {
            Assessor ofSource = source.source().assessor();
            if (source.state().phase() == Phase.SCHEMA && ofTarget.release().isBefore(ofSource.release())) {
                warnings.add(new Problem(
                        Problem.Code.SERVER_SETTING,
                        task.target().address().toString(),
                        "The target is " + ofTarget.release() + ", older than the source's " + ofSource.release()
                                + ", and may refuse a type, a collation or a routine.",
                        "Upgrade the target, or read the DDL for what it lacks."));
            }
            warnings.addAll(ofSource.warnings(demand(List.of(source), workers(source) + OTHER_CONNECTIONS)));
            if (source.state().phase() == Phase.SCHEMA) {
                source.tables()
                        .forEach(table -> warnings.addAll(
                                new TableWarnings(source.rules().file(), target.designer(), table).all()));
            }
        }
        // A worker loads on one connection, and builds indexes on another.
        int writers =
                task.mode().streams() ? task.stream().writers() + (task.stream().check() ? CHECK_CONNECTIONS : 0) : 0;
        int connections = plan.sources().stream()
                .mapToInt(source -> Math.max(2 * workers(source), writers))
                .sum();
        warnings.addAll(
                ofTarget.warnings(demand(plan.sources(), connections + OTHER_CONNECTIONS + HERALD_CONNECTIONS)));
        return warnings.stream().distinct().toList();
    }

    private int workers(SourcePlan source) {
        return ChunkSizes.of(source.rules().file()).workers(source.tables());
    }

    private Demand demand(List<SourcePlan> sources, int connections) {
        List<TablePlan> tables = sources.stream()
                .filter(source -> source.state().phase().compareTo(Phase.COPY) <= 0)
                .flatMap(source -> source.tables().stream())
                .toList();
        return new Demand(
                tables.stream().map(TablePlan::mapping).toList(),
                copiesRows(task)
                        ? tables.stream()
                                .mapToLong(table -> table.size().bytes())
                                .sum()
                        : 0,
                ChunkSizes.widestRow(tables),
                connections,
                task.mode().streams());
    }

    public static boolean copiesRows(Task task) {
        return task.mode().copies() && task.copy().content() != CopyOptions.Content.SCHEMA;
    }

    public Preview preview() {
        List<Preview.PlannedTable> tables = new ArrayList<>();
        for (SourcePlan source : plan.sources()) {
            ChunkSizes sizes = ChunkSizes.of(source.rules().file());
            for (int i = 0; i < source.tables().size(); i++) {
                TablePlan table = source.tables().get(i);
                TableMapping mapping = table.mapping();
                List<Chunk> cut = source.state().tables().get(i).chunks();
                tables.add(new Preview.PlannedTable(
                        source.id(),
                        table.size(),
                        table.whole(),
                        mapping.target(),
                        mapping.adopted() ? List.of() : target.designer().statements(mapping.target()),
                        !copiesRows(task) ? 0 : cut.isEmpty() ? sizes.chunks(table.size()) : cut.size()));
            }
        }
        return new Preview(
                tables,
                plan.sources().stream().flatMap(Assessment::objects).toList(),
                copiesRows(task)
                        ? plan.sources().stream().mapToInt(this::workers).sum()
                        : 0,
                plan.sources().stream().flatMap(this::destructive).toList(),
                plan.sources().stream()
                        .flatMap(source -> source.omissions().stream())
                        .toList(),
                plan.problems(),
                warnings());
    }

    /** A namespace has only clauses, which make no sense apart from it. */
    private static Stream<Preview.PlannedObject> objects(SourcePlan source) {
        ObjectPlan objects = source.objects();
        return Stream.of(objects.before(), objects.partitions(), objects.after())
                .flatMap(List::stream)
                .filter(object -> object.kind() != SchemaObject.Kind.NAMESPACE
                        && !object.statements().isEmpty())
                .map(object -> new Preview.PlannedObject(object.label(), object.statements()));
    }

    private Stream<Preview.Destruction> destructive(SourcePlan source) {
        List<Preview.Destruction> steps = new ArrayList<>();
        boolean copying = source.state().phase().compareTo(Phase.COPY) <= 0;
        for (TableState table : source.state().all()) {
            if (table.stale()) {
                steps.add(new Preview.Destruction(
                        Preview.Destruction.Kind.EMPTY, table.target().toString()));
            }
            if (copying && table.adopted() && !table.isCopied()) {
                if (!task.mode().copies()
                        || copiesRows(task) && source.rules().file().copy().existing() == CopyOptions.Existing.UPSERT) {
                    steps.add(new Preview.Destruction(
                            Preview.Destruction.Kind.OVERWRITE, table.target().toString()));
                }
                table.setAside()
                        .forEach(index -> steps.add(new Preview.Destruction(
                                Preview.Destruction.Kind.REBUILD, index.name() + " of " + table.target())));
            }
        }
        return steps.stream();
    }
}
