package org.crossdock.connector.mysql;

import java.io.EOFException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.zip.CRC32;
import org.crossdock.connector.jdbc.LogEvents;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.data.Bytes;
import org.jspecify.annotations.Nullable;

/** The events of the log, as a replica is sent them, with those of compressed transactions unpacked. */
final class Dump implements AutoCloseable {
    static final int CHECKSUM_BYTES = 4;

    private static final int DUMP = 0x12;
    private static final long LARGEST_OFFSET = 0xffffffffL;
    private static final Duration SILENCE = Duration.ofMinutes(1);
    private static final long HEARTBEAT_NANOS = Duration.ofMillis(250).toNanos();

    private final Session session;
    private final Wire wire;
    private final CRC32 crc = new CRC32();
    private final Place first;
    private boolean checksums;
    private String file;
    private long begun;
    private long offset;
    private @Nullable Payload payload;

    @FunctionalInterface
    private interface Request {
        void send(Wire wire, long replicaId) throws SQLException, IOException;
    }

    private Dump(Session session, Place first, Request request) {
        this.session = session;
        this.first = first;
        file = first.file();
        checksums = session.test("SELECT @@global.binlog_checksum <> 'NONE'");
        session.execute(
                "SET @master_binlog_checksum = @@global.binlog_checksum, @source_binlog_checksum = @@global.binlog_checksum, @mariadb_slave_capability = 4, @master_heartbeat_period = "
                        + HEARTBEAT_NANOS + ", @source_heartbeat_period = " + HEARTBEAT_NANOS);
        session.limitSilence(SILENCE);
        wire = session.call(connection -> {
            Wire opened = new Wire(connection);
            // The server ends the session of any replica with the same id, so ours is a random high one.
            request.send(opened, UUID.randomUUID().getLeastSignificantBits() | 1L << 31);
            return opened;
        });
    }

    /** No request can name an offset past 32 bits, so such a place is reached from the start of its file. */
    static Dump at(Session session, Place place) {
        Place asked = place.offset() > LARGEST_OFFSET ? Place.startOf(place.file()) : place;
        return new Dump(session, place, (wire, replicaId) -> request(wire, asked, replicaId));
    }

    static Dump after(Session session, Gtids gtids) {
        return new Dump(session, Place.startOf(""), gtids::requestRest);
    }

    static void request(Wire wire, Place place, long replicaId) throws IOException {
        wire.command(
                DUMP,
                Wire.littleEndian(Wire.littleEndian(new Bytes(), place.offset(), 6), replicaId, 4)
                        .put(place.file()));
    }

    boolean isByGtids() {
        return first.file().isEmpty();
    }

    /** Where the last event began. */
    Place begun() {
        return new Place(file, begun);
    }

    /** Where the last event ended. */
    Place place() {
        return new Place(file, offset);
    }

    /** Whether an event is still to come that ends at the place, or before it. */
    boolean isBefore(Place place) {
        return place().isBefore(place) || payload != null && payload.hasNext();
    }

    /** A quiet server sends a heartbeat several times a second. */
    Event next() {
        try {
            Event event;
            do {
                event = session.call(connection -> read());
            } while (begun < first.offset() && file.equals(first.file()));
            return event;
        } catch (CrossdockException failure) {
            throw DumpErrors.explained(failure);
        }
    }

    CrossdockException stop(String cause) {
        return LogEvents.unsupported("The source's log at " + begun(), cause);
    }

    private Event read() throws IOException, SQLException {
        if (payload != null && payload.hasNext()) {
            return payload.next();
        }
        payload = null;
        Packet start = wire.readFirstPart();
        if (start.peek() != Wire.OK) {
            throw new EOFException("the server ended the log");
        }
        int type = start.array()[start.at() + 5] & 0xff;
        Packet packet = type == Event.COMPRESSED_TRANSACTION ? start : wire.complete(start);
        int header = packet.skip(1) + 1;
        long size = packet.seek(header + 9).unsigned(4);
        long end = packet.unsigned(4);
        move(type, size, end);
        packet.seek(header);
        if (type == Event.COMPRESSED_TRANSACTION) {
            payload = new Payload(wire, packet, checksums, this::stop);
            return payload.next();
        } else if (type == Event.FORMAT) {
            checksums = packet.array()[header + packet.remaining() - CHECKSUM_BYTES - 1] != 0;
        } else if (checksums) {
            packet.dropLast(CHECKSUM_BYTES);
        }
        Event event = Event.of(packet);
        if (type == Event.ROTATE) {
            Packet body = event.body();
            offset = body.unsigned(8);
            begun = offset;
            file = body.text(body.remaining());
        } else if (checksums && !event.isMark()) {
            crc.reset();
            crc.update(packet.array(), header, packet.remaining());
            if (crc.getValue() != packet.seek(event.to()).unsigned(CHECKSUM_BYTES)) {
                throw stop("An event does not match its checksum.");
            }
        }
        return event;
    }

    /** The header's offset has 32 bits, and a large transaction can take a file past them. */
    private void move(int type, long size, long end) {
        if (type == Event.HEARTBEAT || type == Event.FORMAT) {
            // These may be made up, or sent again. A heartbeat tells how far the server has skipped.
            offset += end == 0 ? 0 : Math.max(0, type == Event.FORMAT ? end - offset : (int) (end - offset));
            begun = offset;
        } else if (end != 0 || (offset + size & LARGEST_OFFSET) == 0) {
            offset += end - offset & LARGEST_OFFSET;
            begun = offset - size;
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
