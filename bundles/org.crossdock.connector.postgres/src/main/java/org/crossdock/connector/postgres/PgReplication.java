package org.crossdock.connector.postgres;

import java.util.List;
import org.crossdock.spi.Problem;
import org.crossdock.spi.source.Replication;
import org.crossdock.spi.source.Source;

/** A physical standby's place in its primary's log. */
record PgReplication(PgLink link) implements Replication {
    @Override
    public String mark() {
        return new PgChangeLog(link).end().text();
    }

    @Override
    public boolean hasReached(String mark) {
        return link.control.test("SELECT pg_last_wal_replay_lsn() >= " + PgDialect.SQL.literal(mark));
    }

    @Override
    public List<Problem> checkFollows(Source primary) {
        return link.identity().lineage().equals(primary.identity().lineage())
                        && link.control.test("SELECT pg_is_in_recovery()")
                ? List.of()
                : List.of(link.sessions.problem(
                        Problem.Code.SERVER_SETTING,
                        "It is not a standby of the source's database.",
                        "Name the same database on a physical standby, or remove replica."));
    }

    @Override
    public boolean isReadOnly() {
        return link.control.test("SELECT current_setting('transaction_read_only')::boolean");
    }
}
