package org.crossdock.connector.mysql;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.crossdock.connector.jdbc.Pages;
import org.crossdock.connector.jdbc.SqlServer;
import org.crossdock.spi.Browser;
import org.crossdock.spi.ServerReport;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;
import org.jspecify.annotations.Nullable;

/** A read-only look at a MySQL server. */
final class MyBrowser extends SqlServer implements Browser {

    private final MyLink link;

    MyBrowser(MyLink link) {
        super(link.sessions, link.control, new MyCatalog(link.control, false), link::identity);
        this.link = link;
    }

    @Override
    public String engine() {
        return MysqlConnector.ENGINE;
    }

    @Override
    public ServerReport report() {
        String encryption = control
                .query(
                        row -> row.getString(2),
                        "SHOW SESSION STATUS WHERE variable_name IN ('Ssl_version', 'Ssl_cipher')")
                .stream()
                .filter(part -> !part.isEmpty())
                .sorted(Comparator.comparing(part -> !part.startsWith("TLSv")))
                .collect(joining(", "));
        return new ServerReport(
                (link.isMariaDb() ? "MariaDB " : "MySQL ") + link.version.split("-", -1)[0],
                control.test("SELECT @@read_only") ? "read-only replica" : "primary",
                Optional.of(encryption).filter(text -> !text.isEmpty()),
                new Grants(control).used(),
                new Binlog(link).checkServer());
    }

    @Override
    public String definition(TableName table) {
        return new MyCatalog(control, false)
                .definition(table)
                .map(sql -> sql + ";\n")
                .orElse("");
    }

    @Override
    public List<List<@Nullable String>> page(Table table, Optional<Order> order, long offset, int limit) {
        return Pages.read(control, MyDialect.SQL, table, MyBrowser::shown, order, offset, limit);
    }

    private static String shown(Column column) {
        String name = MyDialect.SQL.quote(column.name());
        if (column.type().kind() == ValueType.Kind.BITS) {
            return "LPAD(BIN(" + name + "), " + column.type().size() + ", '0')";
        }
        boolean binary = column.type().kind() == ValueType.Kind.BYTES
                && column.type().labels().isEmpty();
        return binary
                ? "CONCAT('0x', HEX(LEFT(" + name + ", " + Pages.SHOWN_CHARACTERS + ")))"
                : "CONVERT(" + name + " USING utf8mb4)";
    }
}
