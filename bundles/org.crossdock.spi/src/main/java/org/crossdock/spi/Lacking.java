package org.crossdock.spi;

import java.util.List;
import java.util.function.Supplier;
import org.crossdock.spi.assess.LogGauge;
import org.crossdock.spi.assess.ScratchSpace;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.source.Replication;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.source.Subscription;
import org.crossdock.spi.target.SchemaWriter;

/** Stands for each capability that an engine need not have, and refuses it by name. */
public record Lacking(String engine) implements Marks, Replication, LogGauge, ScratchSpace {
    /** @param what completes "Crossdock cannot" */
    public Problem refusal(String what, String remedy) {
        return new Problem(
                Problem.Code.BAD_TASK, engine, "Crossdock cannot " + what + " for this kind of database.", remedy);
    }

    @Override
    public List<Problem> checkMarking() {
        return List.of(refusal("sync both ways", "Remove stream.two-way."));
    }

    @Override
    public String identify() {
        throw checkMarking().get(0).exception();
    }

    @Override
    public List<Problem> checkFollows(Source primary) {
        return List.of(noReplica());
    }

    @Override
    public String mark() {
        throw noReplica().exception();
    }

    @Override
    public boolean hasReached(String mark) {
        throw noReplica().exception();
    }

    @Override
    public boolean isReadOnly() {
        throw refusal("tell whether a source is read-only", "Remove copy.require-read-only.")
                .exception();
    }

    @Override
    public Retention retention() {
        throw noRehearsal().exception();
    }

    @Override
    public Supplier<Traffic> watch(Subscription subscription) {
        throw noRehearsal().exception();
    }

    @Override
    public List<Problem> check() {
        return List.of(noRehearsal());
    }

    @Override
    public Table standIn(Table table, String name) {
        throw noRehearsal().exception();
    }

    @Override
    public SchemaWriter openSchemaWriter() {
        throw noRehearsal().exception();
    }

    @Override
    public void remove() {
        // No scratch table was ever made.
    }

    private Problem noReplica() {
        return refusal("copy from a replica", "Remove the source's replica.");
    }

    private Problem noRehearsal() {
        return refusal("rehearse a task", "Check it without a rehearsal.");
    }
}
