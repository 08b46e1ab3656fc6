package org.crossdock.databases.values;

import static org.crossdock.databases.values.Sample.key;
import static org.crossdock.databases.values.Sample.plain;

import java.util.List;

/** The types of PostgreSQL. */
final class PostgresSamples {
    static final String OWN_TYPES = """
            CREATE TYPE mood AS ENUM ('2', '1', 'x,y', 'it''s', 'Up', 'up', 'b\\s');
            CREATE DOMAIN price AS numeric(8, 2) CHECK (VALUE >= 0)""";

    private static final String AWKWARD = "E'tab\\t line\\n\\r back\\\\ \\\\N quote'' \" \\x1a 😀 é'";

    static final List<Sample> ALL = List.of(
            key("boolean", "false", "true"),
            key("smallint", "-32768", "32767"),
            key("integer", "-2147483648", "2147483647"),
            key("bigint", "-9223372036854775808", "1", "2", "3", "9223372036854775807"),
            key(
                    "numeric(65,30)",
                    "-" + "9".repeat(35) + "." + "9".repeat(30),
                    "0",
                    "1e-30",
                    "9".repeat(35) + "." + "9".repeat(30),
                    "9".repeat(35) + "." + "9".repeat(29) + "8"),
            key("numeric(10,2)", "-99999999.99", "0", "0.01", "10000").andAtHome("'NaN'"),
            key("numeric(3,-2)", "-99900", "0", "100"),
            key("numeric(2,5)", "-0.00099", "0.00001"),
            plain("numeric(100,40)", "-1e20").andAtHome("-1e59", "1e-40"),
            key("numeric", "-1e20", "0", "1.0", "2.500", "1e-20")
                    .andAtHome("'NaN'", "'Infinity'", "'-Infinity'", "1e300", "1e-300"),
            key("real", "-3.4028235e38", "1e-45", "0", "0.1", "16777216", "1.2345678", "3.4028235e38")
                    .andAtHome("'NaN'", "'-Infinity'"),
            key(
                            "double precision",
                            "-1.7976931348623157e308",
                            "4.9e-324",
                            "0",
                            "0.30000000000000004",
                            "1e23",
                            "1.7976931348623157e308")
                    .andAtHome("'NaN'", "'Infinity'"),
            plain("float8", "0").andAtHome("'-0'"),
            key("date", "'0001-01-01'", "'1582-10-10'", "'1999-12-31'", "'2000-01-01'", "'9999-12-31'")
                    .andAtHome("'4713-01-01 BC'", "'10000-01-01'", "'294277-12-31'", "'infinity'", "'-infinity'"),
            key(
                            "timestamp",
                            "'0001-01-01'",
                            "'1999-12-31 23:59:59.999999'",
                            "'2021-03-14 02:30'",
                            "'9999-12-31 23:59:59.999999'")
                    .andAtHome("'0001-12-31 23:59:59.5 BC'", "'294276-12-31 23:59:59.999999'", "'-infinity'"),
            key("timestamp(0)", "'1970-01-01'", "'2020-01-01 01:02:03'"),
            key(
                            "timestamptz",
                            "'1000-01-01'",
                            "'1883-11-18 12:00'",
                            "'2021-11-07 05:30'",
                            "'2021-11-07 06:30'",
                            "'9999-12-31 23:59:59.999999'")
                    .andAtHome("'4713-01-01 BC'", "'infinity'"),
            key("time", "'00:00'", "'01:02:03.000007'", "'23:59:59.999999'", "'24:00'"),
            plain("timetz", "'00:00+15:59'", "'12:00:00.5-03:30'"),
            plain(
                    "interval",
                    "'0'",
                    "'1 mon'",
                    "'30 days'",
                    "'-178000000 years'",
                    "'1 year -2 mons 3 days -04:05:06.000007'"),
            key("char(5)", "''", "' a'", "'b  '", "'😀😀😀😀😀'"),
            plain("char(300)", "repeat('é', 300)", "'a'"),
            key("varchar(60)", "''", "'e'", "'E'", "'é'", "'e '", "'NULL'", "'\\N'", "'\\.'", AWKWARD),
            plain("varchar(20000)", "repeat('😀', 20000)"),
            key("text", "''", "'e'", "'E'", "'e '", AWKWARD),
            plain("varchar", "repeat('é\\', 400000)"),
            key("text COLLATE \"und-x-icu\"", "'ant'", "'Bee'", "'cow'", "'Dog'", "'elk'", "'Yak'"),
            key("bytea", "''", "'\\x00'", "'\\x0000'", "'\\x5c4e'", "'\\x090a0d1a275c22ff'"),
            plain("bytea", "decode(repeat('005cff', 400000), 'hex')"),
            key(
                    "uuid",
                    "'00000000-0000-0000-0000-000000000000'",
                    "'123e4567-e89b-12d3-a456-426655440000'",
                    "'ffffffff-ffff-ffff-ffff-ffffffffffff'"),
            key("bit(12)", "B'000000000000'", "B'101000000001'"),
            key("bit(64)", "X'8000000000000003'", "X'0000000000000001'"),
            plain("varbit(9)", "B''", "B'0'", "B'001'", "B'101000001'"),
            plain("json", "'null'", "'{\"b\":1,  \"a\":[1.50]}'", "'\"é😀\\n\"'"),
            plain(
                    "jsonb",
                    "'null'",
                    "'{}'",
                    "'{\"b\": [1, -2.5, true, null], \"aa\": {\"\": \"é😀\\n\"}}'",
                    "'1234567890123456789.12'",
                    "'[0.1, 123456789012345678901234567890]'"),
            key("mood", "'2'", "'1'", "'x,y'", "'it''s'", "'Up'", "'up'", "'b\\s'"),
            key("price", "0", "999999.99"),
            plain("text[]", "'{}'", "'{NULL,\"NULL\",\"a,b\",\"q\\\"\\\\\"}'", "'{{a,b},{c,d}}'")
                    .andAtHome("'[0:1]={x,y}'"),
            plain("integer[]", "'{}'", "'{-2147483648,NULL}'"),
            plain("mood[]", "'{2,\"x,y\"}'"),
            key("inet", "'0.0.0.0/0'", "'192.0.2.1'", "'2001:db8::1/64'"),
            plain("macaddr", "'08:00:2b:01:02:03'"),
            plain("money", "'-92233720368547758.08'", "'0.01'"),
            plain("xml", "'<a b=\"é\"> &amp; </a>'"),
            plain("point", "'(0.1,-1e300)'"),
            plain("tstzrange", "'empty'", "'[2021-11-07 05:30+00,)'"),
            plain("tsvector", "'a:1 b:2'"),
            key("oid", "0", "4294967295"));

    private PostgresSamples() {}
}
