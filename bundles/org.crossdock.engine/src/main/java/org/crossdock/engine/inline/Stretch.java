package org.crossdock.engine.inline;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.crossdock.engine.plan.ChangedKeys;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.spi.target.TableMapping;

/** The tables of one stretch of a stream. Any thread may use it. */
final class Stretch {
    static final Stretch NONE = new Stretch(List.of(), List.of(), true);

    private final List<CheckedTable> tables;
    private final Map<TableMapping, Integer> places = new IdentityHashMap<>();
    private final ChangedKeys changedKeys;
    private final boolean transactional;

    private Stretch(List<CheckedTable> tables, List<TablePlan> plans, boolean transactional) {
        this.transactional = transactional;
        this.tables = tables;
        changedKeys = new ChangedKeys(plans);
        plans.forEach(plan -> places.put(plan.mapping(), places.size()));
    }

    /** A table to which nothing was done since this stretch stays the same object, and so keeps what is expected of it. */
    Stretch next(SourcePlan plan, TableDesigner designer) {
        Map<Integer, CheckedTable> earlier = new HashMap<>();
        tables.forEach(table -> earlier.put(table.number(), table));
        List<CheckedTable> next = new ArrayList<>();
        for (int place = 0; place < plan.tables().size(); place++) {
            TableState state = plan.state().tables().get(place);
            TablePlan way = plan.tables().get(place);
            CheckedTable known = earlier.get(state.number());
            next.add(
                    known != null && known.goesOnAs(state, way)
                            ? known
                            : new CheckedTable(
                                    state, way, designer.dropsRows(way.mapping().target())));
        }
        return new Stretch(next, plan.tables(), designer.isTransactional());
    }

    /** Whether the target shows a write only once it is committed. */
    boolean isTransactional() {
        return transactional;
    }

    List<CheckedTable> tables() {
        return tables;
    }

    int placeOf(TableMapping mapping) {
        return requireNonNull(places.get(mapping));
    }

    /** Those that a cascade from the table at this place can reach. */
    List<CheckedTable> below(int place) {
        return changedKeys.below(place).stream().map(tables::get).toList();
    }
}
