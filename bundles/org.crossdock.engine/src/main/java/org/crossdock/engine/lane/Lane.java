package org.crossdock.engine.lane;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.crossdock.engine.plan.Selection;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Journal;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Pace;
import org.crossdock.engine.track.SourceTracker;
import org.crossdock.engine.track.Tracker;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.ChangeLog;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.SchemaWriter;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/** One source on its way into the target. */
public record Lane(
        Task task,
        SourcePlan plan,
        Target target,
        Journal journal,
        SourceTracker progress,
        Tracker tracker,
        Pace pace,
        Halt halt) {
    public ChangeLog log() {
        return plan.source().changeLog();
    }

    public Entries entries() {
        return journal.entries();
    }

    public RowWriter openRowWriter() {
        return target.openRowWriter(journal.lease());
    }

    public void requireSourceUnchanged() {
        new Selection(task, plan.source().catalog()).requireUnchanged(plan);
    }

    /** Makes the target's sequences give no id that the source has given. */
    public void advanceCounters() {
        Map<TableName, TableMapping> mappings = plan.tables().stream()
                .collect(Collectors.toMap(table -> table.whole().name(), TablePlan::mapping));
        List<Counter> counters = new ArrayList<>();
        for (Counter counter : plan.source().catalog().counters(plan.wholeTables())) {
            TableMapping mapping = requireNonNull(mappings.get(counter.table()));
            int place = mapping.source().places(List.of(counter.column()))[0];
            if (place >= 0) {
                counters.add(new Counter(
                        mapping.target().name(),
                        mapping.target().stored().get(place).name(),
                        counter.next()));
            }
        }
        if (!counters.isEmpty()) {
            try (SchemaWriter schema = target.openSchemaWriter()) {
                schema.advance(counters);
            }
        }
    }
}
