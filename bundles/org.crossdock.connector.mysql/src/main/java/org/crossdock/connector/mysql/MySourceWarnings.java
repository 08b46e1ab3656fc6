package org.crossdock.connector.mysql;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Warnings;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.Demand;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.target.TableMapping;

/** What may go wrong with a MySQL source. */
record MySourceWarnings(MyLink link) {
    private static final Duration LEAST_RETENTION = Duration.ofDays(1);
    private static final Duration AMPLE_RETENTION = Duration.ofDays(7);
    private static final Set<ValueType.Kind> DATES =
            Set.of(ValueType.Kind.DATE, ValueType.Kind.DATETIME, ValueType.Kind.INSTANT);

    List<Problem> of(Demand demand) {
        List<Problem> warnings = new ArrayList<>();
        if (demand.streams() && link.control.test("SELECT @@log_bin")) {
            warnings.addAll(log());
        }
        if (!demand.tables().isEmpty()) {
            warnings.addAll(privileges(demand));
            warnings.addAll(zeroDates(demand.tables()));
            try {
                warnings.addAll(longTransactions());
            } catch (CrossdockException failure) {
                // Otherwise the user may not see them, or MySQL 9 cannot list one whose statement holds an emoji.
                failure.throwIfRetriable();
            }
        }
        return warnings;
    }

    private List<Problem> log() {
        Warnings warn = new Warnings(link.sessions);
        List<Problem> warnings = new ArrayList<>();
        new BinlogGauge(link)
                .retention()
                .age()
                .filter(age -> age.compareTo(LEAST_RETENTION) < 0)
                .ifPresent(age -> warnings.add(warn.setting(
                        "It purges its binlog after " + age.toMinutes()
                                + " minutes. If the copy or a pause takes longer, everything must be copied again.",
                        "Keep the log longer on the source, if its disk has room.",
                        link.setting("binlog_expire_logs_seconds", AMPLE_RETENTION.toSeconds()))));
        if (!new LogServer(link).hasGtids()) {
            List<String> modes = List.of("OFF", "OFF_PERMISSIVE", "ON_PERMISSIVE", "ON");
            warnings.add(warn.setting(
                    "Its gtid_mode is not ON, so after a failover the task cannot go on, and everything must be copied again.",
                    "If the application's statements are safe for GTIDs, turn them on before the task begins. Take each step on the source and all its replicas before the next.",
                    Stream.concat(
                                    Stream.of(link.setting("enforce_gtid_consistency", "ON")),
                                    modes.stream()
                                            .skip(modes.indexOf(link.control.text("SELECT @@gtid_mode")) + 1L)
                                            .map(mode -> link.setting("gtid_mode", mode)))
                            .toArray(String[]::new)));
        }
        return warnings;
    }

    private List<Problem> privileges(Demand demand) {
        Grants grants = new Grants(link.control);
        List<Problem> warnings = new ArrayList<>();
        for (String database : demand.tables().stream()
                .map(table -> table.source().name().namespace())
                .distinct()
                .toList()) {
            if (demand.streams()) {
                grants.require(
                                database,
                                Stream.of(""),
                                List.of("CREATE TEMPORARY TABLES"),
                                "source",
                                "a table whose schema changes will be copied again")
                        .ifPresent(warnings::add);
            }
            if (demand.tables().get(0).target().engine().equals(MysqlConnector.ENGINE)) {
                grants.require(
                                database,
                                Stream.of(""),
                                List.of("SHOW VIEW", "TRIGGER", "EVENT"),
                                "source",
                                "views, triggers or events may be left behind unlisted")
                        .ifPresent(warnings::add);
            }
        }
        return warnings;
    }

    /** Only where there is a sign of them, since finding them would take a pass over every table. */
    private List<Problem> zeroDates(List<TableMapping> tables) {
        if (tables.get(0).target().engine().equals(MysqlConnector.ENGINE)) {
            return List.of();
        }
        boolean allowed = link.control.test("SELECT NOT FIND_IN_SET('NO_ZERO_DATE', @@global.sql_mode)");
        List<Problem> warnings = new ArrayList<>();
        for (TableMapping table : tables) {
            List<Column> from = table.source().stored();
            List<Column> to = table.target().stored();
            for (int i = 0; i < from.size(); i++) {
                if (DATES.contains(from.get(i).type().kind())
                        && !to.get(i).type().isText()
                        && (allowed
                                || from.get(i).filler() instanceof Filler.Constant constant
                                        && constant.text().startsWith("0000-"))) {
                    warnings.add(
                            new Problem(
                                    Problem.Code.VALUE,
                                    table.source().name() + "." + from.get(i).name(),
                                    "The source's sql_mode or the column's default admits zero dates, and the first one stops the task.",
                                    "Look for them and correct them on the source, or give the column the type text with a column rule."));
                }
            }
        }
        return warnings;
    }

    /** The server tells a transaction's start in its own time zone. */
    private List<Problem> longTransactions() {
        return link.control.query(
                row -> Warnings.longTransaction(
                        "Session " + row.getLong(1),
                        row.getString(2),
                        row.getLong(3),
                        "If it has written a table of the task, a busy source gives no snapshot until it ends.",
                        "KILL " + row.getLong(1)),
                """
                SELECT id, user, TIMESTAMPDIFF(SECOND, trx_started, CONVERT_TZ(NOW(), '+00:00', 'SYSTEM')) AS age
                FROM information_schema.innodb_trx JOIN information_schema.processlist ON id = trx_mysql_thread_id
                WHERE trx_rows_modified > 0 HAVING age >=\s""" + Warnings.LONG_TRANSACTION_SECONDS);
    }
}
