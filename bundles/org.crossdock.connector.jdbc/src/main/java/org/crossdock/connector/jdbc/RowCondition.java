package org.crossdock.connector.jdbc;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.crossdock.connector.jdbc.CheckReader.Sort;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.Moments;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Formula;
import org.crossdock.spi.schema.Formula.Form;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.source.Condition;
import org.jspecify.annotations.Nullable;

/**
 * Computes a user's condition on logged rows. Numbers, moments and truth are all worked out as exact decimals. Where a
 * collation has a say, the server is asked once for each value.
 */
public final class RowCondition implements Condition {
    private static final int MOST_VERDICTS = 50_000;
    private static final int LONGEST_KEPT = 200;

    /** Beyond every number of PostgreSQL, which sorts NaN after infinity. */
    private static final BigDecimal INFINITY = new BigDecimal("1e200000");

    private static final BigDecimal NAN = new BigDecimal("1e200001");

    /** What differs between engines. */
    public interface Manner {
        /** A word, or a quoted name or text, as standard SQL would have it. */
        String standard(String token);

        Sort sort(Column column);

        /** SQL for a value that compares as it would in the column. */
        String valueOf(Column column, String text);

        /** Whether a value is made of fields, by which the server tells whether it is NULL. */
        boolean mayBeRecord(Column column, Cursor value);
    }

    private interface Term {
        @Nullable
        BigDecimal of(byte[] row);
    }

    private final Table table;
    private final Manner manner;
    private final Dialect dialect;
    private final Session session;
    private final List<String> columns;
    private final List<String> collations = new ArrayList<>();
    private final Term root;

    /** Fails with {@code BAD_TASK} unless it is sure to agree with the server. */
    public RowCondition(Table table, String sql, Manner manner, Dialect dialect, Session session) {
        this.table = table;
        this.manner = manner;
        this.dialect = dialect;
        this.session = session;
        try {
            Formula formula = CheckReader.readOwn(
                    sql,
                    table.stored().stream().collect(Collectors.toMap(Column::name, manner::sort)),
                    manner::standard);
            columns = formula.columns().distinct().toList();
            root = term(formula);
        } catch (CheckReader.Untranslatable e) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            table.name() + ", condition " + sql,
                            "The stream cannot be sure to compute it as the source does, at " + e.getMessage() + ".",
                            "Compare the table's stored integers, decimals, dates or texts with plain values of their own kind, or use mode full.")
                    .exception(e);
        }
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public List<String> collations() {
        return collations;
    }

    @Override
    public boolean holds(byte[] row) {
        BigDecimal truth = root.of(row);
        return truth != null && truth.signum() != 0;
    }

    private Term term(Formula formula) {
        List<Formula> operands = formula.operands();
        String text = formula.text();
        Optional<Column> compared = operands.stream()
                .filter(operand -> operand.form() == Form.COLUMN)
                .map(this::column)
                .filter(column -> column.type().isText())
                .findAny();
        if (compared.isPresent() && (formula.form() == Form.INFIX || formula.form() == Form.IN)) {
            Predicate<String> test = textTest(formula, compared.get());
            return value(compared.get(), value -> truth(test.test(value.asText())));
        }
        return switch (formula.form()) {
            case COLUMN -> value(column(formula), number(column(formula).type().kind()));
            case PLAIN -> constant(text.matches("TRUE|FALSE") ? truth(text.equals("TRUE")) : new BigDecimal(text));
            case QUOTED -> constant(moment(text));
            case PREFIX -> strict(term(operands.get(0)), constant(BigDecimal.ZERO), operator("="));
            case POSTFIX -> nullTest(formula);
            case INFIX, ARITHMETIC ->
                text.matches("AND|OR")
                        ? logic(
                                text.equals("OR"),
                                operands.stream().map(this::term).toList())
                        : strict(term(operands.get(0)), term(operands.get(1)), operator(text));
            case IN ->
                logic(
                        true,
                        operands.stream()
                                .skip(1)
                                .map(item -> term(Formula.of(Form.INFIX, "=", operands.get(0), item)))
                                .toList());
            case FUNCTION ->
                value(
                        column(operands.get(0)),
                        value -> BigDecimal.valueOf(
                                text.equals("CHAR_LENGTH")
                                        ? value.asText().codePoints().count()
                                        : value.length()));
        };
    }

    private Column column(Formula named) {
        return table.column(named.text()).orElseThrow();
    }

    private Term value(Column column, Function<Cursor, @Nullable BigDecimal> reading) {
        int place = table.places(List.of(column.name()))[0];
        return row -> {
            Cursor value = new Cursor(row).skip(place + 1);
            return value.isNull() ? null : reading.apply(value);
        };
    }

    private Predicate<String> textTest(Formula formula, Column column) {
        if (manner.sort(column) == Sort.TEXT && formula.text().matches("=|<>|IN")) {
            Set<String> texts = formula.operands().stream()
                    .filter(operand -> operand.form() == Form.QUOTED)
                    .map(Formula::text)
                    .collect(Collectors.toSet());
            return text -> texts.contains(text) != formula.text().equals("<>");
        }
        collations.add(manner.valueOf(column, ""));
        return asking(formula, column);
    }

    /** What the server makes of a test of the column, for each value. */
    private Predicate<String> asking(Formula formula, Column column) {
        Predicate<String> asking = text -> session.test("SELECT "
                + Porting.sql(
                        dialect,
                        new Formula(
                                formula.form(),
                                formula.text(),
                                formula.operands().stream()
                                        .map(operand -> operand.form() == Form.COLUMN
                                                ? Formula.of(Form.PLAIN, manner.valueOf(column, text))
                                                : operand)
                                        .toList()),
                        ""));
        Map<String, Boolean> verdicts = new ConcurrentHashMap<>();
        return text -> {
            if (verdicts.size() > MOST_VERDICTS) {
                verdicts.clear();
            }
            return text.length() > LONGEST_KEPT ? asking.test(text) : verdicts.computeIfAbsent(text, asking::test);
        };
    }

    private Term nullTest(Formula test) {
        Formula operand = test.operands().get(0);
        boolean wanted = test.text().equals("IS NULL");
        // MySQL takes a zero date for NULL in a column that cannot be NULL.
        if (operand.form() == Form.QUOTED
                || operand.form() == Form.COLUMN
                        && !column(operand).nullable()
                        && isMoment(column(operand).type().kind())) {
            throw new CheckReader.Untranslatable(operand.text() + " IS NULL");
        }
        Term term = operand.form() == Form.COLUMN ? presence(test, column(operand), wanted) : term(operand);
        return row -> truth((term.of(row) == null) == wanted);
    }

    /** Null where the test takes the column for NULL. A record with only some fields NULL fails both tests. */
    private Term presence(Formula test, Column column, boolean wanted) {
        Predicate<String> asking = asking(test, column);
        return value(
                column,
                value -> manner.mayBeRecord(column, value) && asking.test(value.asText()) == wanted
                        ? null
                        : BigDecimal.ONE);
    }

    private static boolean isMoment(ValueType.Kind kind) {
        return kind == ValueType.Kind.DATE || kind == ValueType.Kind.DATETIME || kind == ValueType.Kind.INSTANT;
    }

    private static Function<Cursor, BigDecimal> number(ValueType.Kind kind) {
        if (isMoment(kind)) {
            return value -> moment(Moments.dateOf(value), Moments.timeOf(value));
        }
        return kind != ValueType.Kind.DECIMAL
                ? value -> BigDecimal.valueOf(value.asLong())
                : value -> switch (value.asText()) {
                    case "NaN" -> NAN;
                    case "Infinity" -> INFINITY;
                    case "-Infinity" -> INFINITY.negate();
                    default -> new BigDecimal(value.asText());
                };
    }

    private static BigDecimal moment(String text) {
        try {
            LocalDateTime at = LocalDateTime.parse(text.contains(" ") ? text.replace(' ', 'T') : text + "T00:00");
            return moment(
                    Moments.date(at.getYear(), at.getMonthValue(), at.getDayOfMonth()),
                    at.toLocalTime().toNanoOfDay() / 1000);
        } catch (DateTimeException e) {
            throw new CheckReader.Untranslatable("'" + text + "'");
        }
    }

    private static BigDecimal moment(int date, long micros) {
        return BigDecimal.valueOf(date).add(BigDecimal.valueOf(micros, 11));
    }

    private static BiFunction<BigDecimal, BigDecimal, BigDecimal> operator(String sign) {
        return switch (sign) {
            case "+" -> arithmetic(BigDecimal::add);
            case "-" -> arithmetic(BigDecimal::subtract);
            case "*" -> arithmetic(BigDecimal::multiply);
            case "%" -> arithmetic(BigDecimal::remainder);
            default -> (left, right) -> truth(sign.indexOf("<=>".charAt(left.compareTo(right) + 1)) >= 0);
        };
    }

    private static BiFunction<BigDecimal, BigDecimal, BigDecimal> arithmetic(
            BiFunction<BigDecimal, BigDecimal, BigDecimal> exact) {
        return (left, right) -> left.equals(NAN) || right.equals(NAN) ? NAN : exact.apply(left, right);
    }

    private static Term strict(Term left, Term right, BiFunction<BigDecimal, BigDecimal, BigDecimal> operator) {
        return row -> {
            BigDecimal one = left.of(row);
            BigDecimal other = right.of(row);
            return one == null || other == null ? null : operator.apply(one, other);
        };
    }

    /** @param decisive the truth of one operand that settles it: true for OR, and false for AND */
    private static Term logic(boolean decisive, List<Term> operands) {
        return row -> {
            boolean unknown = false;
            for (Term operand : operands) {
                BigDecimal truth = operand.of(row);
                if (truth != null && (truth.signum() != 0) == decisive) {
                    return truth(decisive);
                }
                unknown |= truth == null;
            }
            return unknown ? null : truth(!decisive);
        };
    }

    private static Term constant(BigDecimal value) {
        return row -> value;
    }

    private static BigDecimal truth(boolean holds) {
        return holds ? BigDecimal.ONE : BigDecimal.ZERO;
    }
}
