package org.crossdock.engine.state;

import java.util.List;
import java.util.Optional;
import org.crossdock.engine.progress.Phase;
import org.crossdock.task.Mode;

/**
 * What is stored about one source.
 *
 * @param phase SCHEMA, COPY, INDEXES, STREAM or DONE: the first that is not complete
 * @param checkpoint present once the source keeps its log for the task
 * @param tables in the order of their numbers
 */
public record SourceState(
        String id,
        Mode mode,
        String lineage,
        String subscription,
        Phase phase,
        Optional<Checkpoint> checkpoint,
        List<TableState> tables) {
    public boolean hasCopiedRows() {
        return tables.stream().anyMatch(table -> !table.copied().isEmpty());
    }
}
