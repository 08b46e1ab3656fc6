package org.crossdock.connector.jdbc;

import java.util.List;
import java.util.stream.IntStream;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Alteration;
import org.crossdock.spi.target.Claim;
import org.crossdock.spi.target.Merging;

/** The statements for merged tables that every SQL engine has alike. */
public abstract class SqlMerging implements Merging {
    private final Dialect dialect;

    protected SqlMerging(Dialect dialect) {
        this.dialect = dialect;
    }

    /** The extras of a ledger's column that compares as one with this collation does. */
    protected abstract String keyExtras(String collation);

    /** What follows SET, to give a column a value and leave all else as it is. It ends where a condition can follow. */
    protected abstract String assignment(Table found, Column column, String value);

    @Override
    public final Table ledger(TableName name, Table merged, List<String> key) {
        List<Column> columns = IntStream.range(0, key.size())
                .mapToObj(i -> {
                    Column column = merged.column(key.get(i)).orElseThrow();
                    return new Column(
                            Ledger.keyColumn(i),
                            column.type(),
                            column.declaration(),
                            false,
                            Filler.NONE,
                            keyExtras(collation(column, merged)),
                            "");
                })
                .toList();
        return new Table(
                name,
                merged.engine(),
                Ledger.withShard(columns.stream()),
                List.of(
                        index(name.name() + "_key", Index.Kind.PRIMARY, columns),
                        index(name.name() + "_shard", Index.Kind.PLAIN, List.of(Ledger.SHARD))),
                List.of(),
                List.of(),
                Inheritance.NONE,
                "",
                "",
                List.of());
    }

    private static Index index(String name, Index.Kind kind, List<Column> columns) {
        return new Index(
                name,
                kind,
                columns.stream()
                        .map(column -> new Index.Part(column.name(), false))
                        .toList(),
                true,
                "");
    }

    @Override
    public final String own(Claim claim) {
        return new Ledger(dialect, claim).own();
    }

    @Override
    public final List<String> removal(Claim claim) {
        return new Ledger(dialect, claim).removal();
    }

    @Override
    public final String filling(Claim claim, Table found, Column column, Alteration.Fill fill) {

        return "UPDATE " + dialect.quote(claim.table()) + " SET "
                + assignment(found, column, dialect.literal(claim.table(), column, fill))
                + own(claim.takingUnclaimed(false));
    }

    @Override
    public final String takeover(Claim claim) {
        Ledger ledger = new Ledger(dialect, claim);
        return "INSERT INTO " + ledger.name() + " SELECT " + dialect.quote(claim.key()) + ", " + claim.shard()
                + " FROM " + dialect.quote(claim.table()) + " WHERE NOT " + ledger.lists("TRUE");
    }
}
