package org.crossdock.connector.jdbc;

import java.util.ArrayList;
import java.util.List;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Write;
import org.crossdock.spi.target.WriteScript;

/** The statements that every SQL engine's scripts have alike. */
public abstract class SqlScript implements WriteScript {
    private final Dialect dialect;
    private final String valuesClause;

    protected SqlScript(Dialect dialect, String valuesClause) {
        this.dialect = dialect;
        this.valuesClause = valuesClause;
    }

    /** What names a table's own rows after FROM. */
    protected abstract String rowsOf(Table table);

    protected abstract List<String> deleteCopies(TableMapping table, List<byte[]> rows);

    @Override
    public final List<String> statements(TableMapping table, Write write) {
        List<String> statements = new ArrayList<>();
        if (table.claim().isPresent()) {
            ofShard(table, new Ledger(dialect, table.claim().get()), write, statements);
        } else if (write instanceof Write.Insert insert) {
            SqlRowWriter.slices(insert.rows(), rows -> statements.add(insert(table, rows)));
        } else if (write instanceof Write.Upsert upsert) {
            SqlRowWriter.slices(
                    upsert.rows(),
                    rows -> statements.add(insert(table, rows) + SqlRowWriter.overwriting(dialect, table)));
        } else if (write instanceof Write.DeleteKeys delete) {
            SqlRowWriter.slices(delete.keys(), keys -> {
                Bytes sql = new Bytes().put("DELETE FROM " + rowsOf(table.target()) + " WHERE ");
                new RowLiterals(dialect, table.keys()).among(table.target().name(), keys, sql);
                statements.add(sql.toString());
            });
        } else {
            SqlRowWriter.slices(
                    ((Write.DeleteCopies) write).rows(), rows -> statements.addAll(deleteCopies(table, rows)));
        }
        return statements;
    }

    /** A row that another shard has makes the INSERT fail. */
    private void ofShard(TableMapping table, Ledger ledger, Write write, List<String> statements) {
        if (write instanceof Write.DeleteKeys delete) {
            SqlRowWriter.slices(delete.keys(), keys -> statements.addAll(ledger.deletion(table, keys)));
            return;
        }
        SqlRowWriter.slices(
                write instanceof Write.Upsert upsert ? upsert.rows() : ((Write.Insert) write).rows(), rows -> {
                    List<byte[]> keys = Ledger.keys(table, rows);
                    if (write instanceof Write.Upsert) {
                        statements.addAll(ledger.deletion(table, keys));
                    }
                    statements.add(insert(ledger.mapping(table), ledger.entries(keys)));
                    statements.add(insert(table, rows));
                });
    }

    private String insert(TableMapping table, List<byte[]> rows) {
        RowLiterals literals = new RowLiterals(dialect, table).storing();
        Bytes sql = new Bytes().put(SqlRowWriter.insertInto(dialect, table) + valuesClause.stripTrailing());
        for (int i = 0; i < rows.size(); i++) {
            literals.row(new Cursor(rows.get(i)), sql.put(i == 0 ? "\n  " : ",\n  "));
        }
        return sql.toString();
    }

    @Override
    public final String closing(boolean commit) {
        return commit ? "COMMIT" : "ROLLBACK";
    }
}
