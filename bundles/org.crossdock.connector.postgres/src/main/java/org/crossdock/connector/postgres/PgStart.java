package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Start;
import org.crossdock.spi.source.Subscription;

/**
 * A start from a user's slot, which is copied and left alone. The server reads each change with the publications that it
 * had at the time, so the user's serves up to where the task's own was made.
 */
record PgStart(Session session, Start.Slot start) {
    private static final Pattern LOAN =
            Pattern.compile("Takes over at (\\p{XDigit}+/\\p{XDigit}+) from (.+)", Pattern.DOTALL);

    /** The publication to read with, and the position up to which it serves. */
    record Loan(String publication, long until) {}

    static Loan loan(Session session, String name, Position after) {
        return session
                .texts("SELECT obj_description(oid, 'pg_publication') FROM pg_publication WHERE pubname = "
                        + SQL.literal(name))
                .stream()
                .map(LOAN::matcher)
                .filter(Matcher::matches)
                .map(note -> new Loan(note.group(2), Lsn.parse(note.group(1))))
                .filter(loan -> Lsn.of(after) < loan.until())
                .findFirst()
                .orElse(new Loan(name, Long.MAX_VALUE));
    }

    boolean isWaived() {
        return start.optional() && !session.test("SELECT true " + PgChangeLog.slot(start.slot()));
    }

    List<Problem> check(Subscription subscription) {
        if (isWaived()) {
            return List.of();
        }
        return checkSlot(subscription.name())
                .or(this::checkPublication)
                .map(List::of)
                .orElseGet(() -> checkTables(subscription.tables()));
    }

    private Optional<Problem> checkSlot(String own) {
        String subject = "Slot " + start.slot();
        String slot = PgChangeLog.slot(start.slot());
        if (start.lsn()
                .filter(lsn -> !lsn.matches("\\p{XDigit}{1,8}/\\p{XDigit}{1,8}"))
                .isPresent()) {
            return bad(
                    "start.lsn",
                    start.lsn().get() + " is not an LSN.",
                    "Write it as the server does, such as 16/B374D848.");
        }
        if (start.slot().equals(own) || start.publication().equals(own)) {
            return bad(
                    subject,
                    "The task keeps a slot and a publication of its own under the name " + own + ".",
                    "Name others.");
        }
        if (!session.test("SELECT confirmed_flush_lsn IS NOT NULL " + slot)) {
            return bad(
                    subject,
                    "The source's database has no logical replication slot of this name.",
                    "Name one from pg_replication_slots.");
        }
        if (session.test("SELECT " + lsn() + " > pg_current_wal_lsn() " + slot)) {
            return bad(
                    "start.lsn",
                    "The source's log has not come to " + start.lsn().orElse("") + ".",
                    "Give an LSN of this server.");
        }
        if (!session.test("SELECT wal_status <> 'lost' AND confirmed_flush_lsn <= " + lsn() + " " + slot)) {
            return Optional.of(new Problem(
                    Problem.Code.LOG_LOST,
                    subject,
                    "It no longer holds the log from there: it "
                            + session.text(
                                    "SELECT CASE wal_status WHEN 'lost' THEN 'was invalidated' ELSE 'stands at ' || confirmed_flush_lsn END "
                                            + slot)
                            + ".",
                    "Remove start, and copy the tables anew."));
        }
        return Optional.empty();
    }

    private String lsn() {
        return start.lsn().map(lsn -> SQL.literal(lsn) + "::pg_lsn").orElse("confirmed_flush_lsn");
    }

    private Optional<Problem> checkPublication() {
        String subject = "Publication " + start.publication();
        String publication = " FROM pg_publication p WHERE pubname = " + SQL.literal(start.publication());
        if (!session.test("SELECT true" + publication)) {
            return bad(
                    subject,
                    "The source's database has none of this name.",
                    "Name the one that the slot is read with.");
        }
        if (!session.test("SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate" + publication)) {
            return bad(
                    subject,
                    "It leaves out inserts, updates, deletes or truncations.",
                    "Remove start, and copy the tables anew.");
        }
        return session.test("SELECT " + isRecent("p") + publication)
                ? bad(
                        subject,
                        "It was made or changed after the slot's position, or shortly before.",
                        "Name one that is older than the slot, or remove start and copy the tables anew.")
                : Optional.empty();
    }

    /** The slot keeps the catalog's rows from this transaction on, so all that are older were there at its position. */
    private String isRecent(String row) {
        return "age(" + row + ".xmin) BETWEEN 0 AND (SELECT age(catalog_xmin) " + PgChangeLog.slot(start.slot()) + ")";
    }

    private List<Problem> checkTables(List<Table> tables) {
        return session.query(
                row -> row.getBoolean("published")
                        ? new Problem(
                                Problem.Code.SCHEMA,
                                row.getString(1),
                                "Its columns, its partitions or its place in the publication changed after the slot's position, or shortly before.",
                                "Exclude it and add it once the task runs, or remove start and copy the tables anew.")
                        : new Problem(
                                Problem.Code.BAD_TASK,
                                row.getString(1),
                                "The publication " + start.publication()
                                        + " does not hold all its rows and columns, or gives its partitions as one.",
                                "Exclude it and add it once the task runs."),
                """
                WITH published AS MATERIALIZED (
                  SELECT c.oid FROM pg_publication_tables t JOIN pg_namespace n ON nspname = schemaname JOIN pg_class c ON relnamespace = n.oid AND relname = tablename
                  WHERE pubname = %s AND to_jsonb(t) ->> 'rowfilter' IS NULL),
                listed AS MATERIALIZED (
                  SELECT prrelid, to_jsonb(r) ->> 'prattrs' IS NOT NULL AS partial, %s AS recent FROM pg_publication_rel r JOIN pg_publication p ON p.oid = prpubid WHERE pubname = %1$s)
                SELECT * FROM (
                  SELECT c.oid::regclass, bool_and((l.relkind = 'p' OR l.oid IN (TABLE published)) AND l.oid NOT IN (SELECT prrelid FROM listed WHERE partial)) AS published,
                    bool_or(l.oid IN (SELECT prrelid FROM listed WHERE recent) OR EXISTS (
                      SELECT FROM pg_attribute a LEFT JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_enum e ON enumtypid IN (t.oid, t.typelem, t.typbasetype)
                      WHERE attrelid = l.oid AND attnum > 0 AND (%s OR %s))) AS changed
                  FROM pg_class c CROSS JOIN LATERAL (SELECT c.oid UNION SELECT relid FROM pg_partition_tree(c.oid)) m(oid) JOIN pg_class l ON l.oid = m.oid
                  WHERE c.oid IN %s GROUP BY 1) verdicts
                WHERE changed OR NOT published""".formatted(
                                SQL.literal(start.publication()),
                                isRecent("r"),
                                isRecent("a"),
                                isRecent("e"),
                                SQL.oids(tables.stream().map(Table::name).toList())));
    }

    private static Optional<Problem> bad(String subject, String cause, String remedy) {
        return Optional.of(new Problem(Problem.Code.BAD_TASK, subject, cause, remedy));
    }

    /** The task's publication exists, and its slot does not. */
    Position subscribe(String name) {
        session.execute("COMMENT ON PUBLICATION " + SQL.quote(name) + " IS "
                + SQL.literal("Takes over at " + PgChangeLog.end(session).text() + " from " + start.publication()));
        session.execute("SELECT pg_copy_logical_replication_slot(" + SQL.literal(start.slot()) + ", "
                + SQL.literal(name) + ", false, 'pgoutput')");
        return new Position(session.text("SELECT " + lsn() + " " + PgChangeLog.slot(name)));
    }
}
