package org.crossdock.connector.mysql;

import java.util.regex.Pattern;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;

/** Finds in a condition what the session's time zone has a say in. */
final class ZoneUse {
    private static final String TEXTS = "'[^']*'|\"[^\"]*\"";

    /** The types of a subquery's columns are not known. */
    private static final Pattern LOCAL = Pattern.compile(
            "(?i)(?<![\\w$`])((now|sysdate|curdate|curtime|from_unixtime)\\s*\\(|unix_timestamp\\s*\\(\\s*[^\\s)]|(current_(date|time|timestamp)|localtime(stamp)?|select)\\b)");

    private ZoneUse() {}

    static boolean isIn(String sql, Table table) {
        String rest = sql.replaceAll(TEXTS, "''");
        for (Column column : table.columns()) {
            if (column.type().kind() == ValueType.Kind.INSTANT) {
                String name = "(?<![\\w$])`?" + Pattern.quote(column.name()) + "`?(?![\\w$])";
                // These uses come out the same in every zone.
                rest = rest.replaceAll(
                        "(?iu)" + name + "\\s*IS\\s+(NOT\\s+)?NULL|unix_timestamp\\s*\\(\\s*" + name + "\\s*\\)", "0");
                if (Pattern.compile("(?iu)" + name).matcher(rest).find()) {
                    return true;
                }
            }
        }
        return LOCAL.matcher(rest).find();
    }
}
