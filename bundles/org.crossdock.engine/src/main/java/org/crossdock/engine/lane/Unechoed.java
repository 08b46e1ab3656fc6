package org.crossdock.engine.lane;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.crossdock.spi.Marks;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.ChangeLog;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Reshape;
import org.crossdock.spi.source.SchemaChange;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.source.Subscription;
import org.crossdock.spi.target.Target;
import org.jspecify.annotations.Nullable;

/**
 * A feed without the transactions that the opposite task wrote. That task begins each with a row in the table of marks,
 * which is followed here as one more table, after the subscription's own.
 */
final class Unechoed implements ChangeFeed, ChangeSink {
    private final ChangeFeed feed;
    private final int marks;
    private final String ownTarget;
    private @Nullable ChangeSink sink;
    private boolean echo;

    Unechoed(Source source, Subscription own, Position after, Target target) {
        marks = own.tables().size();
        ownTarget = target.marks().identify();
        Subscription onlyMarks = withMarks(source, new Subscription(own.name(), List.of(), own.forEngine(), Map.of()));
        ChangeLog log = source.changeLog();
        log.include(onlyMarks);
        Map<TableName, String> memos = new HashMap<>(own.memos());
        memos.putAll(log.memos(onlyMarks));
        feed = log.open(withMarks(source, new Subscription(own.name(), own.tables(), own.forEngine(), memos)), after);
    }

    static Subscription withMarks(Source source, Subscription own) {
        source.marks().identify();
        List<Table> tables = new ArrayList<>(own.tables());
        tables.addAll(source.catalog().describe(List.of(Marks.TABLE), own.forEngine()));
        return new Subscription(own.name(), tables, own.forEngine(), own.memos());
    }

    @Override
    public void read(ChangeSink into) {
        sink = into;
        feed.read(this);
    }

    @Override
    public void change(int table, Change change) {
        if (table == marks) {
            // What a task brought here from a third database is news to our target.
            echo |= change instanceof Change.Insert mark
                    && Marks.origin(mark.row()).equals(ownTarget);
        } else if (!echo) {
            requireNonNull(sink).change(table, change);
        }
    }

    @Override
    public void commit(Position position, long ageMillis) {
        echo = false;
        requireNonNull(sink).commit(position, ageMillis);
    }

    @Override
    public void reshape(Reshape reshape) {
        List<SchemaChange> others = reshape.changes().stream()
                .filter(change -> change.table() != marks)
                .toList();
        requireNonNull(sink).reshape(reshape.with(others));
    }

    @Override
    public void reshapeAhead() {
        requireNonNull(sink).reshapeAhead();
    }

    @Override
    public void tablesAppeared() {
        requireNonNull(sink).tablesAppeared();
    }

    @Override
    public void acknowledge(Position position) {
        feed.acknowledge(position);
    }

    @Override
    public void close() {
        feed.close();
    }
}
