package org.crossdock.task.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import org.crossdock.spi.Address;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql://app@db1:3306                  | mysql      | app      | db1     | 3306 | ''
            ' MySQL://db_1/ '                     | mysql      | ''       | db_1    |      | ''
            jdbc:postgresql://[::1]:5432/my%20db  | postgresql | ''       | [::1]   | 5432 | my db
            postgresql://me@corp@pg.local/a+b     | postgresql | me@corp  | pg.local |     | a+b
            """)
    void readsEachPart(String url, String scheme, String user, String host, Integer port, String database) {
        assertThat(Urls.parse(url))
                .isEqualTo(new Address(
                        scheme, user, host, port == null ? OptionalInt.empty() : OptionalInt.of(port), database));
    }

    @Test
    void readsTheMembersOfAReplicaSet() {
        Address address = Urls.parse("mongodb://app@a:1,[::1]:2,c/shop?replicaSet=rs%200&authsource=users");

        assertThat(address)
                .isEqualTo(new Address(
                        "mongodb",
                        "app",
                        "a",
                        OptionalInt.of(1),
                        "users",
                        new Address.Members(List.of("[::1]:2", "c"), "rs 0")));
        assertThat(Urls.parse(address.toString())).isEqualTo(address);
        assertThat(Urls.parse("mongodb://a?replicaSet=rs0")).hasToString("mongodb://a/?replicaSet=rs0");
    }

    @Test
    void readsBackAnyAddress() {
        Random random = new Random(3);
        for (int i = 0; i < 2000; i++) {
            Address address =
                    new Address("postgresql", Samples.awkward(random), "h", OptionalInt.of(1), Samples.awkward(random));
            assertThat(Urls.parse(address.toString())).isEqualTo(address);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql://app:hunter2@db1               | holds a password
            mysql://app:hunter2/#?@@db1           | holds a password
            mysql://db1/?user=a&password=hunter2  | holds a password
            mysql://app:hunter2                   | port is not a number
            app:hunter2@db1                       | does not start with a scheme
            mysql://db1?ssl=hunter2               | has parameters
            mongodb+srv://hunter2:27017           | one host and no port
            mongodb+srv://a,hunter2               | one host and no port
            mysql://db1:65536                     | port is not a number
            mysql://db1,hunter2                   | does not name one host
            mongodb://a,hunter2:0                 | port is not a number
            mongodb://hunter2,                    | does not name one host
            mongodb://a/?replicaSet=a&w=hunter2   | has parameters
            mysql://db1/?replicaSet=hunter2       | has parameters
            mysql://                              | does not name one host
            mysql://hunter2%@db1                  | two hexadecimal digits
            """)
    void refusesWithoutRepeatingTheUrl(String url, String cause) {
        assertThatThrownBy(() -> Urls.parse(url))
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }
}
