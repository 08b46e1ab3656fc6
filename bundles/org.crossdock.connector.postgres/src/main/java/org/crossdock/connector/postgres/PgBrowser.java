package org.crossdock.connector.postgres;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.List;
import java.util.Optional;
import org.crossdock.connector.jdbc.Names;
import org.crossdock.connector.jdbc.Pages;
import org.crossdock.connector.jdbc.SqlServer;
import org.crossdock.spi.Browser;
import org.crossdock.spi.ServerReport;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.jspecify.annotations.Nullable;

/** A read-only look at a PostgreSQL database. */
final class PgBrowser extends SqlServer implements Browser {
    private final PgLink link;

    PgBrowser(PgLink link) {
        super(link.sessions, link.control, new PgCatalog(link.control, false), link::identity);
        this.link = link;
    }

    @Override
    public String engine() {
        return PostgresConnector.ENGINE;
    }

    @Override
    public ServerReport report() {
        return new ServerReport(
                "PostgreSQL " + control.text("SHOW server_version"),
                control.test("SELECT pg_is_in_recovery()") ? "read-only standby" : "primary",
                control
                        .texts("SELECT version || ', ' || cipher FROM pg_stat_ssl WHERE pid = pg_backend_pid() AND ssl")
                        .stream()
                        .findFirst(),
                control.texts("""
                        SELECT name FROM pg_roles, LATERAL (VALUES ('SUPERUSER', rolsuper), ('REPLICATION', rolreplication), ('BYPASSRLS', rolbypassrls),
                          ('CREATE on this database', has_database_privilege(current_database(), 'CREATE'))) p(name, held)
                        WHERE rolname = current_user AND held"""),
                new PgChangeLog(link).checkServer());
    }

    @Override
    public String definition(TableName table) {
        return catalog().describe(List.of(table), engine()).stream()
                .flatMap(found -> new PgDesigner(control, new Names.Promises()).statements(found).stream())
                .map(statement -> statement.replaceFirst(" IF NOT EXISTS", "") + ";\n")
                .collect(joining("\n"));
    }

    @Override
    public List<List<@Nullable String>> page(Table table, Optional<Order> order, long offset, int limit) {
        return Pages.read(control, SQL, table, column -> SQL.quote(column.name()) + "::text", order, offset, limit);
    }
}
