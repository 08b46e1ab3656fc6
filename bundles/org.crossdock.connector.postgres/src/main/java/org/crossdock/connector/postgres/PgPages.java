package org.crossdock.connector.postgres;

import static java.util.stream.Collectors.toSet;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlSnapshotReader.From;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Chunk;

/** A table as ranges of the pages of its partitions. A row keeps its page until it is updated or the table is rewritten. */
record PgPages(Session session, Table table) {
    private static final int FIRST_WITH_PAGE_RANGES = 14;

    /** Below this correlation with the rows' order, reading by the key's index fetches each page many times. */
    private static final double IN_ORDER = 0.9;

    /**
     * What a chunk says of the pages that it names.
     *
     * @param file the server and the file that hold them
     * @param horizon every transaction before this one had ended when the table was cut
     */
    private record Part(long relation, String file, long horizon) {
        static Part parse(String text) {
            String[] fields = text.split(" ", -1);
            return new Part(Long.parseLong(fields[0]), fields[1], Long.parseLong(fields[2]));
        }

        String text() {
            return relation + " " + file + " " + horizon;
        }
    }

    private record Extent(Part part, long pages) {}

    static String withPartitions(TableName table) {
        return "ANY (ARRAY(SELECT relid FROM pg_partition_tree(" + SQL.regclass(table) + ")) || " + SQL.regclass(table)
                + ")";
    }

    /** Whether the server's statistics say that the rows are far from the order of the key. */
    boolean scatterKey() {
        return !table.key().isEmpty()
                && hasRanges()
                && session.test("""
                SELECT min(abs(correlation)) < %s FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                JOIN pg_stats ON schemaname = nspname AND tablename = relname AND NOT inherited
                WHERE c.oid = %s AND attname = %s""".formatted(
                                IN_ORDER,
                                withPartitions(table.name()),
                                SQL.literal(table.key().get(0))));
    }

    private boolean hasRanges() {
        return session.majorVersion() >= FIRST_WITH_PAGE_RANGES;
    }

    List<Chunk> split(long estimatedRows, long chunkRows) {
        List<Extent> extents = extents();
        long total = extents.stream().mapToLong(Extent::pages).sum();
        long step = hasRanges()
                ? Math.max(1, (long) ((double) total * chunkRows / Math.max(estimatedRows, total * 32 + 1)))
                : total + 1;
        List<Chunk> chunks = extents.stream()
                .flatMap(extent -> Chunk.around(
                                LongStream.iterate(step, page -> page < extent.pages(), page -> page + step)
                                        .mapToObj(page -> "(" + page + ",0)")
                                        .toList())
                        .stream()
                        .map(chunk -> chunk.in(extent.part().text())))
                .toList();
        return chunks.isEmpty() ? List.of(Chunk.WHOLE) : chunks;
    }

    private List<Extent> extents() {
        return session.query(
                row -> new Extent(new Part(row.getLong(1), row.getString(2), row.getLong(3)), row.getLong(4)),
                """
                SELECT oid, concat_ws('/', system_identifier, oid, relfilenode), pg_snapshot_xmin(pg_current_snapshot()),
                       pg_relation_size(oid) / current_setting('block_size')::int
                FROM pg_class, pg_control_system() WHERE relkind <> 'p' AND oid =\s""" + withPartitions(table.name()));
    }

    From from(Chunk chunk) {
        return new From(
                chunk.part()
                        .filter(part -> PgCatalog.isPartitioned(table))
                        .map(part -> "ONLY "
                                + session.text("SELECT " + Part.parse(part).relation() + "::regclass") + " "
                                + SQL.quote(table.name().name()))
                        .orElse(SQL.only(table)),
                Stream.of(
                                chunk.from().map(bound -> "ctid >= " + SQL.literal(bound)),
                                chunk.to().map(bound -> "ctid < " + SQL.literal(bound)))
                        .flatMap(Optional::stream)
                        .toList());
    }

    /** Whether no row has left the chunk that it was in when they were cut. */
    boolean keepRows(List<Chunk> chunks, boolean exceptChanged) {
        List<Part> parts = chunks.stream()
                .flatMap(chunk -> chunk.part().stream())
                .map(Part::parse)
                .toList();
        return parts.isEmpty()
                || parts.stream()
                                .map(Part::file)
                                .collect(toSet())
                                .equals(extents().stream()
                                        .map(extent -> extent.part().file())
                                        .collect(toSet()))
                        && (exceptChanged || !isWrittenSince(parts.get(0).horizon()));
    }

    /** A row's transaction id has 32 bits, so its age tells nothing once the horizon is too old. */
    private boolean isWrittenSince(long horizon) {
        return session.test("""
                SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint - %1$d > 2 ^ 30
                    OR EXISTS (SELECT FROM %2$s WHERE age(xmin) BETWEEN 0 AND age('%1$d'::xid8::xid))""".formatted(horizon, SQL.only(table)));
    }
}
