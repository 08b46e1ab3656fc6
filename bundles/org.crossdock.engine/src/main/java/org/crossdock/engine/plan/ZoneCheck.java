package org.crossdock.engine.plan;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/** Conditions are computed in UTC. This finds those that would choose other rows in the zone that they were written for. */
record ZoneCheck(Task task, Source source, Target target) {
    private static final Pattern UTC = Pattern.compile("(?i)(Etc/)?UTC|Coordinated Universal Time|[+-]0?0:00");

    List<Problem> of(Table table) {
        return task.conditionsZone().stream()
                .flatMap(
                        given -> conditions(table.name())
                                .filter(sql -> source.dependsOnZone(table, sql))
                                .flatMap(
                                        sql -> Stream.of(zone(given))
                                                .filter(UTC.asMatchPredicate().negate())
                                                .map(
                                                        zone -> new Problem(
                                                                Problem.Code.BAD_TASK,
                                                                table.name().toString(),
                                                                "The condition " + sql
                                                                        + " may depend on the time zone. It was written for "
                                                                        + zone + ", and Crossdock computes it in UTC.",
                                                                "Write it for UTC and remove conditions-zone. Import another tool's file first."))))
                .toList();
    }

    private Stream<String> conditions(TableName table) {
        return Stream.concat(
                CopyChecks.conditions(task, table),
                task.rules().eventsFor(table).stream()
                        .filter(any -> task.mode().streams())
                        .flatMap(rule -> Stream.concat(rule.oldRow().stream(), rule.newRow().stream())));
    }

    private String zone(String given) {
        return switch (given) {
            case "source" -> source.timeZone().orElse("the source's zone");
            case "target" -> target.timeZone().orElse("the target's zone");
            default -> given;
        };
    }
}
