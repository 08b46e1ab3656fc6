package org.crossdock.engine.state;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Chunk;
import org.crossdock.task.Task;

/**
 * What is stored about one table.
 *
 * @param number names its entries, for as long as the task has it
 * @param shape the source table at the checkpoint
 * @param memo what the source's log must remember of it there
 * @param stale whether the target's rows must go before the table is copied
 * @param chunks none until the table has been split
 * @param copied by the number of the chunk
 */
public record TableState(
        int number,
        TableSummary source,
        Table shape,
        String memo,
        Binding binding,
        boolean stale,
        List<Chunk> chunks,
        Map<Integer, Amount> copied,
        ChangeCounts changes) {

    /**
     * How a table is tied to its target.
     *
     * @param adopted whether the target table is the user's design: it was there before the task, or a change to it was passed over
     * @param rules tells whether the task's rules for the table have changed
     * @param setAside the indexes of an adopted table that are dropped for the load
     * @param shard present if other tables go into the same target, or did
     */
    public record Binding(
            TableName target,
            boolean adopted,
            Owner owner,
            String rules,
            Pins pins,
            List<Index> setAside,
            Optional<Shard> shard) {}

    public record Amount(long rows, long bytes) {}

    /** Whose rows the target table holds. */
    public enum Owner {
        OURS,
        /** Also some from before the task, which must never be lost to emptying it. */
        SHARED
    }

    public TableName name() {
        return shape.name();
    }

    public TableName target() {
        return binding.target();
    }

    public boolean adopted() {
        return binding.adopted();
    }

    public Owner owner() {
        return binding.owner();
    }

    public List<Index> setAside() {
        return binding.setAside();
    }

    public Optional<Shard> shard() {
        return binding.shard();
    }

    public TableState withShard(Shard next) {
        return asShard(next, adopted());
    }

    public TableState asShard(Shard next, boolean adopted) {
        return withBinding(new Binding(
                target(), adopted, owner(), binding.rules(), binding.pins(), setAside(), Optional.of(next)));
    }

    public boolean isCopied() {
        return !chunks.isEmpty() && copied.size() == chunks.size();
    }

    public TableState withShape(Table next, String nextMemo) {
        return new TableState(
                number,
                new TableSummary(next.name(), source.rows(), source.bytes()),
                next,
                nextMemo,
                binding,
                stale,
                chunks,
                copied,
                changes);
    }

    public TableState withBinding(Binding next) {
        return new TableState(number, source, shape, memo, next, stale, chunks, copied, changes);
    }

    /** With nothing copied, and rows in the target that must go. */
    public TableState uncopied(TableSummary size) {
        return new TableState(number, size, shape, memo, binding, true, List.of(), Map.of(), changes);
    }

    public TableState counting(ChangeCounts more) {
        return new TableState(number, source, shape, memo, binding, stale, chunks, copied, changes.plus(more));
    }

    /** Nothing says that the rows which the task did not copy are the source's. */
    public boolean mayHoldOthersRows(Task task) {
        return owner() == Owner.SHARED
                || task.stream().twoWay()
                || adopted() && !task.mode().copies();
    }

    /** Fails unless the table may be emptied. */
    public void requireOurs() {
        CrossdockException.throwIfAny(objectionToEmptying().stream().toList());
    }

    public Optional<Problem> objectionToEmptying() {
        return owner() == Owner.OURS
                ? Optional.empty()
                : Optional.of(new Problem(
                        Problem.Code.STATE_MISMATCH,
                        target().toString(),
                        "It would have to be emptied to follow the source, but it also holds rows that the task did not bring.",
                        "Exclude it; or take the task's rows out of it by hand, reset the task and run it again."));
    }
}
