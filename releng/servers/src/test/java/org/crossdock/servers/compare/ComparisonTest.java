package org.crossdock.servers.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.ThrowawayServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonTest {
    @AutoClose
    static final ThrowawayServer MYSQL = ServerKind.MYSQL.start();

    @AutoClose
    static final ThrowawayServer POSTGRES = ServerKind.POSTGRES.start();

    @BeforeAll
    static void createDatabases() throws SQLException {
        MYSQL.createDatabase("d");
        POSTGRES.createDatabase("d");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        bigint unsigned | 18446744073709551615 | numeric(20) | 18446744073709551615 | 18446744073709551614
        int(5) zerofill | 100 | bigint | 100 | 1
        decimal(40,30) | 10.1 | numeric | 10.1 | 10.100000000000000000000000000001
        tinyint(1) | 2 | smallint | 2 | 1
        bit(1) | 1 | boolean | true | false
        bit(64) | 0x8000000000000001 | bit(64) | x'8000000000000001' | x'8000000000000000'
        year | 1999 | smallint | 1999 | 99
        float | 1.2345678 | real | 1.2345678 | 1.2345679
        double | 0.1e0 + 0.2e0 | float8 | 0.30000000000000004 | 0.3
        varchar(9) | 'é😀 ' | text | 'é😀 ' | 'é😀'
        text | '' | text | '' | NULL
        text | NULL | text | NULL | 'null'
        char(4) | 'a' | char(4) | 'a' | 'A'
        char(36) | '00000000-0000-0000-0000-00000000000a' | uuid | '0000000000000000000000000000000a' | '0000000000000000000000000000000b'
        varbinary(4) | 0xff00 | bytea | '\\xff00' | '\\xfe00'
        date | '1582-10-10' | date | '1582-10-10' | '1582-10-20'
        datetime(6) | '2020-01-01 00:00:10' | timestamp | '2020-01-01 00:00:10' | '2020-01-01 00:00:10.000001'
        timestamp(3) | '2020-01-01 00:00:00.5+02:00' | timestamptz | '2019-12-31 22:00:00.5Z' | '2020-01-01 00:00:00.5Z'
        time(6) | '-838:59:58.000001' | interval | '-838:59:58.000001' | '-838:59:58'
        time | '10:00:00' | time | '10:00' | '10:00:00.000001'
        json | '{"b":1e20,"a":["x"]}' | jsonb | '{"a":["x"],"b":1e20}' | '{"a":["x"],"b":100000000000000000001}'
        json | '["1"]' | text[] | '{1}' | '{1,NULL}'
        longtext | '{1,2}' | int[] | '{1,2}' | '{2,1}'
        """)
    void tellsAValueFromItsNearestNeighbour(
            String mySqlType, String value, String postgresType, String same, String near) throws SQLException {
        fill(MYSQL, mySqlType, value);
        fill(POSTGRES, postgresType, same);
        assertThat(Comparison.differences(in(MYSQL), in(POSTGRES))).isEmpty();
        assertThat(Comparison.differences(in(POSTGRES), in(MYSQL))).isEmpty();

        fill(POSTGRES, postgresType, near);
        assertThat(Comparison.differences(in(MYSQL), in(POSTGRES))).hasSize(2);
    }

    @Test
    void countsEqualRows() throws SQLException {
        fill(MYSQL, "int", "1), (1), (2");
        fill(POSTGRES, "int", "2), (1), (2), (2");

        assertThat(Comparison.ofAll(in(MYSQL), in(POSTGRES)))
                .containsExactly(new Comparison(
                        "t",
                        3,
                        4,
                        List.of("t: 1 more in the source of (v='1')", "t: 2 more in the target of (v='2')")));
    }

    @Test
    void aMissingTableDiffers() throws SQLException {
        fill(MYSQL, "int", "1");

        assertThat(Comparison.of(in(MYSQL), "t", in(POSTGRES), "absent").equal())
                .isFalse();
    }

    private static Namespace in(ThrowawayServer server) {
        return Namespace.of(server, "d");
    }

    private static void fill(ThrowawayServer server, String type, String values) throws SQLException {
        server.execute(
                "d",
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (v " + type + ")",
                "INSERT INTO t VALUES (" + values + ")");
    }
}
