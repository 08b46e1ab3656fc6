package org.crossdock.databases.schema;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.crossdock.databases.rig.Database;

/** A table of random columns, defaults and indexes, perhaps the child of another, and random rows for it. */
final class RandomTable {
    private static final List<String> STEMS = List.of("c", "Mixed Case", "é", "order", "it's", "a.b");

    /** A type with literals from both ends of its range and between. */
    private record Type(String declaration, boolean indexable, List<String> values) {}

    private static final List<Type> COMMON = List.of(
            type("smallint", true, "-32768", "32767", "0"),
            type("int", true, "-2147483648", "2147483647", "7"),
            type("bigint", true, "-9223372036854775807", "9223372036854775807", "-1"),
            type("decimal(30, 10)", true, "-99999999999999999999.9999999999", "0.0000000001", "12.5"),
            type("double precision", true, "1.7976931348623157e308", "-2.5e-300", "0.1"),
            type("varchar(12)", true, "''", "'it''s \t\"x\" '", "'žluť 𝄞'", "'NULL'"),
            type("char(4)", true, "'a'", "'ab d'", "'é'"),
            type("text", false, "''", "'two\nlines'", "'%_'"),
            type("date", true, "'1000-01-01'", "'9999-12-31'", "'2024-02-29'"),
            type("time(6)", true, "'00:00:00'", "'23:59:59.999999'"),
            type("bit(5)", false, "b'00000'", "b'10011'"));
    private static final List<Type> MYSQL = List.of(
            type("tinyint unsigned", true, "0", "255"),
            type("bigint unsigned", true, "0", "18446744073709551615"),
            type("datetime(6)", true, "'1000-01-01 00:00:00'", "'9999-12-31 23:59:59.999999'"),
            type("timestamp(3)", true, "'1970-01-02 00:00:00'", "'2038-01-18 03:14:07.999'"),
            type("enum('a', 'b c', 'it''s')", true, "'a'", "'it''s'"),
            type("set('x', 'y')", true, "''", "'x,y'"),
            type("varchar(9) CHARACTER SET latin1", true, "'é€'", "'a'"),
            type("varbinary(8)", true, "x'00ff5c0a'", "x'01'"),
            type("year", true, "1901", "2155"),
            type("json", false, "'{\"a\": [1, null, \"é\"]}'", "'null'"));
    private static final List<Type> POSTGRES = List.of(
            type("boolean", true, "true", "false"),
            type("real", true, "3.4e38", "-0.1"),
            type("timestamp", true, "'0001-01-01 00:00:00'", "'9999-12-31 23:59:59.999999'"),
            type("timestamptz(3)", true, "'1969-12-31 23:59:59.999+05'", "'2100-01-01 00:00:00-08'"),
            type("uuid", true, "'00000000-0000-0000-0000-000000000000'", "'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'"),
            type("bytea", true, "'\\x'", "'\\x00ff5c0a'"),
            type("jsonb", false, "'{\"a\": [1, null, \"é\"]}'", "'null'"),
            type("int[]", false, "'{}'", "'{{1,NULL},{3,4}}'"),
            type("interval", true, "'1 year -2 days'", "'00:00:00.000001'"),
            type("mood", true, "'calm'", "'it''s rough'"),
            type("weight", true, "0", "99.99"));
    static final String POSTGRES_TYPES =
            "CREATE TYPE mood AS ENUM ('calm', 'it''s rough'); CREATE DOMAIN weight AS numeric(4, 2) CHECK (VALUE >= 0)";

    private record Field(String name, Type type, boolean nullable) {}

    private final Random random;
    private final Database database;
    private final String name;
    private final List<Field> fields = new ArrayList<>();
    private int rows;

    /** Its foreign key, if it has one, is to the first row of the table numbered 0. */
    RandomTable(Random random, Database database, int number) {
        this.random = random;
        this.database = database;
        name = number == 0 ? "root" : '"' + pick(STEMS) + number + '"';
        List<String> clauses = new ArrayList<>(List.of("k int NOT NULL", "up int"));
        for (int i = random.nextInt(8); i >= 0; i--) {
            Type type = pick(random.nextBoolean() ? COMMON : database.host.isPostgres() ? POSTGRES : MYSQL);
            Field field = new Field('"' + pick(STEMS) + i + '"', type, random.nextBoolean());
            fields.add(field);
            clauses.add(field.name() + " " + type.declaration() + (field.nullable() ? " NULL" : " NOT NULL")
                    + (type.indexable() && random.nextInt(3) == 0 ? " DEFAULT " + pick(type.values()) : ""));
        }
        boolean keyless = number > 0 && random.nextInt(4) == 0;
        if (!keyless) {
            clauses.add(
                    number == 0
                            ? "PRIMARY KEY (k)"
                            : pick(List.of("PRIMARY KEY (k)", "PRIMARY KEY (k, up)", "UNIQUE (k)")));
        }
        if (number > 0 && random.nextBoolean()) {
            clauses.add("FOREIGN KEY (up) REFERENCES root (k)"
                    + pick(List.of("", " ON DELETE CASCADE", " ON UPDATE CASCADE")));
        }
        database.execute("CREATE TABLE " + name + " (" + String.join(", ", clauses) + ")");
        if (database.host.isPostgres()) {
            database.execute("ALTER TABLE " + name + " REPLICA IDENTITY FULL");
        }
        fields.stream()
                .filter(field -> field.type().indexable() && random.nextInt(3) == 0)
                .forEach(field -> index(field, number));
    }

    private static Type type(String declaration, boolean indexable, String... values) {
        return new Type(declaration, indexable, List.of(values));
    }

    private void index(Field field, int table) {
        boolean unique = random.nextInt(3) == 0;
        database.execute("CREATE " + (unique ? "UNIQUE " : "") + "INDEX i" + table + "_" + fields.indexOf(field)
                + " ON " + name + " (" + field.name() + (random.nextBoolean() ? " DESC" : "")
                + (unique || random.nextBoolean() ? ", k)" : ")"));
    }

    void insert(int count) {
        database.execute(IntStream.range(0, count)
                .mapToObj(i -> fields.stream().map(this::value).collect(joining(", ", "(" + ++rows + ", 1, ", ")")))
                .collect(joining(", ", "INSERT INTO " + name + " VALUES ", "")));
    }

    void change() {
        Field field = pick(fields);
        database.execute(
                "UPDATE " + name + " SET " + field.name() + " = " + value(field) + " WHERE k % 3 = 0",
                "DELETE FROM " + name + " WHERE k % 5 = 0");
        insert(3);
    }

    private String value(Field field) {
        return field.nullable() && random.nextInt(4) == 0
                ? "NULL"
                : pick(field.type().values());
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
