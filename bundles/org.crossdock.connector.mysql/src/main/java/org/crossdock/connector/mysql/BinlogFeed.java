package org.crossdock.connector.mysql;

import java.io.EOFException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.zip.CRC32;
import org.crossdock.connector.jdbc.LogEvents;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Position;

/** Follows the binary log as a replica does, and tells its transactions apart. An event that it does not know stops it. */
final class BinlogFeed implements ChangeFeed {
    private static final int DUMP = 0x12;
    private static final int HEADER_BYTES = 19;
    private static final int CHECKSUM_BYTES = 4;
    private static final long LARGEST_OFFSET = 0xffffffffL;
    private static final Duration SILENCE = Duration.ofMinutes(1);
    private static final long HEARTBEAT_NANOS = Duration.ofMillis(250).toNanos();

    private static final int QUERY = 2;
    private static final int ROTATE = 4;
    private static final int FORMAT = 15;
    private static final int XID = 16;
    private static final int TABLE_MAP = 19;
    private static final int HEARTBEAT = 27;
    private static final int GTID = 33;
    private static final int ANONYMOUS_GTID = 34;
    private static final int XA_PREPARE = 38;
    private static final int COMPRESSED_TRANSACTION = 40;
    private static final int TAGGED_GTID = 42;
    private static final int MARIADB_GTID = 162;

    /** Events that change no row: stop, session values, row annotations, lists of GTIDs, view changes and checkpoints. */
    private static final Set<Integer> IDLE = Set.of(3, 5, 13, 14, 28, 29, 35, 36, 37, 41, 160, 161, 163, 164);

    private final Session session;
    private final Wire wire;
    private final RowEvents rows;
    private final Statements statements;
    private final long clockLead;
    private final CRC32 crc = new CRC32();
    private final Set<String> preparedElsewhere = new HashSet<>();
    private String file;
    private long offset;
    private boolean checksums;
    private Group group = Group.NONE;
    private boolean changed;
    private long committedMillis;

    private enum Group {
        NONE,
        STATEMENT,
        TRANSACTION,
        XA
    }

    BinlogFeed(MyLink link, List<Table> tables, Position after) {
        file = Binlog.file(after);
        offset = Binlog.offset(after);
        session = link.open();
        rows = new RowEvents(tables, link.charsets);
        statements = new Statements(tables, session.test("SELECT @@lower_case_table_names <> 0"));
        checksums = session.test("SELECT @@global.binlog_checksum <> 'NONE'");
        clockLead = Long.parseLong(session.text("SELECT FLOOR(UNIX_TIMESTAMP(NOW(3)) * 1000)"))
                - System.currentTimeMillis();
        session.execute(
                "SET @master_binlog_checksum = @@global.binlog_checksum, @source_binlog_checksum = @@global.binlog_checksum, @mariadb_slave_capability = 4, @master_heartbeat_period = "
                        + HEARTBEAT_NANOS + ", @source_heartbeat_period = " + HEARTBEAT_NANOS);
        session.limitSilence(SILENCE);
        wire = session.call(connection -> {
            Wire dump = new Wire(connection);
            // The server ends the session of any replica with the same id, so ours is a random high one.
            long replicaId = UUID.randomUUID().getLeastSignificantBits() | 1L << 31;
            dump.command(
                    DUMP,
                    Wire.littleEndian(Wire.littleEndian(new Bytes(), offset, 6), replicaId, 4)
                            .put(file));
            return dump;
        });
    }

    @Override
    public void read(ChangeSink sink) {
        Packet event = session.call(connection -> {
            Packet next = wire.read();
            if (next.u8() != Wire.OK) {
                throw new EOFException("the server ended the log");
            }
            return next;
        });
        int start = event.at();
        long seconds = event.unsigned(4);
        int type = event.u8();
        long end = event.seek(start + 13).unsigned(4);
        event.seek(start + HEADER_BYTES);
        if (type == FORMAT) {
            checksums = event.array()[event.at() + event.remaining() - CHECKSUM_BYTES - 1] != 0;
        } else if (checksums) {
            event.dropLast(CHECKSUM_BYTES);
            requireIntact(type, event, start);
        }
        if (group == Group.NONE) {
            committedMillis = seconds * 1000 + 999;
        }
        handle(type, event, sink);
        if (end != 0 && type != ROTATE && type != HEARTBEAT && (type != FORMAT || end > offset)) {
            // The header's offset has 32 bits, and a large transaction can take a file past them.
            offset += end - offset & LARGEST_OFFSET;
        }
        // No dump can start past 32 bits; the next file follows soon.
        if (group == Group.NONE && offset <= LARGEST_OFFSET && (changed || type != FORMAT && type != ROTATE)) {
            changed = false;
            sink.commit(
                    new Position(file + ":" + offset),
                    type == HEARTBEAT ? 0 : Math.max(1, System.currentTimeMillis() + clockLead - committedMillis));
        }
    }

    private void requireIntact(int type, Packet event, int start) {
        int end = event.at() + event.remaining();
        crc.reset();
        crc.update(event.array(), start, end - start);
        if (RowEvents.holdsRows(type)
                && crc.getValue() != new Packet(event.array(), end, end + CHECKSUM_BYTES).unsigned(CHECKSUM_BYTES)) {
            throw stop("An event does not match its checksum.");
        }
    }

    private void handle(int type, Packet event, ChangeSink sink) {
        switch (type) {
            case ROTATE -> {
                offset = event.unsigned(8);
                file = event.text(event.remaining());
            }
            case GTID, ANONYMOUS_GTID, TAGGED_GTID -> {
                group = Group.STATEMENT;
                if (type != TAGGED_GTID && event.remaining() >= 49) {
                    committedMillis = (event.seek(event.at() + 42).unsigned(7) & (1L << 55) - 1) / 1000;
                }
            }
            case MARIADB_GTID -> {
                int flags = event.seek(event.at() + 12).u8();
                group = (flags & 64) != 0 ? Group.XA : (flags & 1) != 0 ? Group.STATEMENT : Group.TRANSACTION;
            }
            case XID, XA_PREPARE -> group = Group.NONE;
            case QUERY -> query(event, sink);
            case TABLE_MAP -> rows.map(event);
            case COMPRESSED_TRANSACTION ->
                throw stop("A session logged a compressed transaction (binlog_transaction_compression).");
            default -> {
                if (RowEvents.holdsRows(type)) {
                    changed |= rows.decode(type, event, sink);
                    if (changed && group == Group.XA) {
                        throw stop("An XA transaction changed a table of the task, and XA is not followed.");
                    }
                } else if (type != FORMAT && type != HEARTBEAT && !IDLE.contains(type)) {
                    throw stop("It holds an event of type " + type + ", which Crossdock cannot read.");
                }
            }
        }
    }

    private void query(Packet event, ChangeSink sink) {
        event.skip(8);
        int databaseBytes = event.u8();
        event.skip(2);
        event.skip(event.u16());
        String database = event.text(databaseBytes);
        event.skip(1);
        String sql = event.text(event.remaining());
        if (sql.equals("BEGIN")) {
            group = Group.TRANSACTION;
        } else if (sql.startsWith("XA ")) {
            xa(sql.split(" ", 3)[1], sql.split(" ", 3)[2]);
        } else if (sql.startsWith("ROLLBACK") && changed) {
            throw stop(
                    "A transaction that changed a table of the task was logged with a rollback, as happens when it also wrote a table without transactions.");
        } else if (sql.equals("COMMIT") || sql.equals("ROLLBACK")) {
            group = Group.NONE;
        } else {
            boolean opens = statements.apply(database, sql, sink, this::stop);
            group = group != Group.STATEMENT ? group : opens ? Group.TRANSACTION : Group.NONE;
        }
    }

    private void xa(String verb, String id) {
        if (verb.equals("START")) {
            group = Group.XA;
        } else if (verb.equals("END")) {
            preparedElsewhere.add(id);
        } else if (!preparedElsewhere.remove(id) && verb.equals("COMMIT")) {
            throw stop(
                    "An XA transaction committed that was prepared before this position, so its changes are unknown.");
        } else {
            group = Group.NONE;
        }
    }

    private CrossdockException stop(String cause) {
        return LogEvents.unsupported("The source's log at " + file + ":" + offset, cause);
    }

    @Override
    public void acknowledge(Position position) {
        // The source discards its log by age, whoever has read it.
    }

    @Override
    public void close() {
        session.close();
    }
}
