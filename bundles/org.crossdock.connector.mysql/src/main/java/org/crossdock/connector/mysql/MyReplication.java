package org.crossdock.connector.mysql;

import java.util.List;
import org.crossdock.spi.Problem;
import org.crossdock.spi.source.Replication;
import org.crossdock.spi.source.Source;

/** A replica's place among its primary's transactions, by their GTIDs. */
record MyReplication(MyLink link) implements Replication {
    @Override
    public String mark() {
        return link.control.text(link.isMariaDb() ? "SELECT @@gtid_binlog_pos" : "SELECT @@global.gtid_executed");
    }

    @Override
    public boolean hasReached(String mark) {
        String gtids = MyDialect.SQL.literal(mark);
        return link.control.test(
                link.isMariaDb()
                        ? "SELECT MASTER_GTID_WAIT(" + gtids + ", 0) = 0"
                        : "SELECT GTID_SUBSET(" + gtids + ", @@global.gtid_executed)");
    }

    @Override
    public List<Problem> checkFollows(Source primary) {
        return new Binlog(link).isReplica() && new LogServer(link).hasGtids()
                ? List.of()
                : List.of(link.sessions.problem(
                        Problem.Code.SERVER_SETTING,
                        "It is not a replica with GTIDs on, so how far it has come cannot be told.",
                        "Name such a replica of the source, or remove replica."));
    }

    @Override
    public boolean isReadOnly() {
        return link.control.test("SELECT @@read_only");
    }
}
