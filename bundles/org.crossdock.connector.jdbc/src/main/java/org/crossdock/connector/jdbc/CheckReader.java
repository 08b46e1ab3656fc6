package org.crossdock.connector.jdbc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.spi.schema.Formula;
import org.crossdock.spi.schema.Formula.Form;
import org.crossdock.spi.schema.ValueType;

/**
 * Reads a check as a server prints it, and gives up on whatever another engine might compute differently. Or it reads a user's
 * condition, and gives up on whatever {@link RowCondition} might compute otherwise than the user's own server.
 */
public final class CheckReader {
    private static final Pattern TOKEN = Pattern.compile(
            "(?:_\\w+)?'(?:[^']|'')*+'|\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|\\d++(?:\\.\\d++)?+(?!\\w)|\\w++|::|<>|!=|<=|>=|\\S");
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,30}(\\.\\d{1,10})?");
    private static final Pattern MOMENT =
            Pattern.compile("(?!0000)\\d{4}-(?!00)\\d\\d-(?!00)\\d\\d( \\d\\d:\\d\\d:\\d\\d)?");
    /** These are functions, unless they are in quotes. */
    private static final Pattern BUILT_IN =
            Pattern.compile("(?i)(current|utc)_\\w+|(session_|system_)?user|localtime(stamp)?|null");

    private static final int MOST_WORDS = 1000;
    private static final Set<String> TYPE_WORDS = Set.of("varying", "precision", "without", "time", "zone", "[", "]");

    /** What may be done with a value. Any may be tested for NULL. */
    public enum Sort {
        TRUTH,
        /** Takes part in arithmetic. */
        EXACT,
        NUMBER,
        /** Equal only to the same characters. */
        TEXT,
        /** Has a length, but is compared by its engine's own rules. */
        COLLATED,
        BYTES,
        DATE,
        DATETIME,
        INSTANT,
        /** A literal in quotes, which takes the sort of what it is compared with. */
        QUOTED,
        OPAQUE;

        public static Sort of(ValueType type, boolean comparesByCodePoint) {
            return switch (type.kind()) {
                case BOOLEAN -> TRUTH;
                case INTEGER -> EXACT;
                case DECIMAL -> type.size() > 0 && type.size() <= 20 && type.scale() <= 10 ? EXACT : NUMBER;
                case FLOAT -> NUMBER;
                case TEXT -> comparesByCodePoint ? TEXT : COLLATED;
                case PADDED_TEXT -> COLLATED;
                case BYTES -> BYTES;
                case DATE -> DATE;
                case DATETIME -> DATETIME;
                case INSTANT -> INSTANT;
                case ENUM, JSON, UUID, BITS, TIME, DURATION, OTHER -> OPAQUE;
            };
        }
    }

    private record Term(Formula formula, Sort sort) {}

    /** Its message names the place. */
    static final class Untranslatable extends RuntimeException {
        Untranslatable(String place) {
            super(place);
        }
    }

    private final Deque<String> tokens;
    private final Map<String, Sort> columns;
    private final boolean lengthCountsBytes;
    private final boolean own;
    private String last = "its start";

    private CheckReader(Stream<String> tokens, Map<String, Sort> columns, boolean lengthCountsBytes, boolean own) {
        this.tokens = tokens.collect(Collectors.toCollection(ArrayDeque::new));
        this.own = own;
        this.columns = columns;
        this.lengthCountsBytes = lengthCountsBytes;
    }

    /** The formula of what follows the word CHECK. */
    public static Optional<Formula> read(String condition, Map<String, Sort> columns, boolean lengthCountsBytes) {
        CheckReader reader = new CheckReader(tokens(condition), columns, lengthCountsBytes, false);
        try {
            // Engines disagree on what a backslash in a text means.
            reader.require(!condition.contains("\\"));
            return Optional.of(reader.truth(reader.or()))
                    .filter(formula -> reader.tokens.isEmpty()
                            && formula.columns().findAny().isPresent());
        } catch (Untranslatable e) {
            return Optional.empty();
        }
    }

    /** @param standard gives a token as standard SQL has it */
    static Formula readOwn(String condition, Map<String, Sort> columns, UnaryOperator<String> standard) {
        if (condition.contains("\\")
                || tokens(condition)
                                .filter(token -> !token.matches("(?s)[\\d',].*"))
                                .count()
                        > MOST_WORDS
                || condition.replaceAll("'[^']*+'", "").contains("--")) {
            throw new Untranslatable("a backslash, a comment, or more than " + MOST_WORDS + " names and signs");
        }
        CheckReader reader = new CheckReader(
                tokens(condition).map(token -> token.equals("!=") ? "<>" : standard.apply(token)),
                columns,
                false,
                true);
        Term term = reader.or();
        if (!reader.tokens.isEmpty()) {
            throw new Untranslatable(reader.next());
        }
        return reader.truth(term);
    }

    private static Stream<String> tokens(String condition) {
        return TOKEN.matcher(condition).results().map(MatchResult::group);
    }

    private Term or() {
        return chain("OR", () -> chain("AND", this::not));
    }

    private Term chain(String operator, Supplier<Term> operand) {
        Term left = operand.get();
        while (take(operator)) {
            left = test(Form.INFIX, operator, truth(left), truth(operand.get()));
        }
        return left;
    }

    private Term not() {
        return take("NOT") ? negated(not(), true) : predicate();
    }

    private Term predicate() {
        Term left = sum();
        if (take("IS")) {
            String test = take("NOT") ? "IS NOT NULL" : "IS NULL";
            require(take("NULL"));
            return test(Form.POSTFIX, test, left.formula());
        }
        boolean not = take("NOT");
        if (take("BETWEEN")) {
            Term low = sum();
            require(take("AND"));
            return negated(
                    test(
                            Form.INFIX,
                            "AND",
                            compare(left, ">=", low).formula(),
                            compare(left, "<=", sum()).formula()),
                    not);
        }
        if (take("IN")) {
            require(take("("));
            return negated(among(left, ")"), not);
        }
        if (own && (take("LIKE") || take("ILIKE"))) {
            String operator = last.toUpperCase(Locale.ROOT);
            require(isText(left));
            return negated(compare(left, operator, sum()), not);
        }
        require(!not);
        for (String operator : List.of("=", "<>", "<", "<=", ">", ">=")) {
            if (take(operator)) {
                return operator.equals("=") && take("ANY") || operator.equals("<>") && take("ALL")
                        ? negated(amongArray(left), operator.equals("<>"))
                        : compare(left, operator, sum());
            }
        }
        return left;
    }

    private Term amongArray(Term value) {
        if (take("ARRAY")) {
            require(take("["));
            return among(value, "]");
        }
        require(take("("));
        Term test = amongArray(value);
        require(take(")") && (!take("::") || typeName().equals("text [ ]")));
        return test;
    }

    private Term among(Term value, String end) {
        require(!own || value.sort() != Sort.QUOTED);
        List<Formula> operands = new ArrayList<>(List.of(value.formula()));
        do {
            operands.add(compare(value, "=", sum()).formula().operands().get(1));
        } while (take(","));
        require(take(end));
        return new Term(new Formula(Form.IN, "IN", operands), Sort.TRUTH);
    }

    private Term compare(Term left, String operator, Term right) {
        boolean equality = operator.equals("=") || operator.equals("<>");
        require(comparable(left, right, equality) || comparable(right, left, equality));
        return test(Form.INFIX, operator, left.formula(), right.formula());
    }

    private static boolean isText(Term term) {
        return term.sort() == Sort.TEXT || term.sort() == Sort.COLLATED;
    }

    private boolean comparable(Term one, Term other, boolean equality) {
        boolean same = one.sort() == other.sort();
        boolean quoted = other.sort() == Sort.QUOTED;
        String text = other.formula().text();
        if (own && (isText(one) || quoted && one.sort() == Sort.INSTANT)) {
            return quoted && (isText(one) || MOMENT.matcher(text).matches());
        }
        return switch (one.sort()) {
            case EXACT, NUMBER -> same || other.sort() == Sort.EXACT;
            case TRUTH -> (same || own && other.sort() == Sort.EXACT) && equality;
            case TEXT -> (same || quoted) && equality;
            case DATE -> same || quoted && MOMENT.matcher(text).matches() && !text.contains(" ");
            case DATETIME -> same || quoted && MOMENT.matcher(text).matches();
            case INSTANT -> same;
            case COLLATED, BYTES, QUOTED, OPAQUE -> false;
        };
    }

    private Term sum() {
        Term left = product();
        while ("+".equals(tokens.peek()) || "-".equals(tokens.peek())) {
            left = arithmetic(left, tokens.remove(), product());
        }
        return left;
    }

    private Term product() {
        Term left = signed();
        while (take("*") || own && take("%")) {
            String operator = last;
            Term right = signed();
            require(operator.equals("*")
                    || right.formula().form() == Form.PLAIN
                            && right.formula().text().matches(".*[1-9].*"));
            left = arithmetic(left, operator, right);
        }
        return left;
    }

    private Term signed() {
        if (take("-")) {
            return arithmetic(number("0"), "-", signed());
        }
        Term term = primary();
        while (!own && take("::")) {
            term = cast(term, typeName());
        }
        return term;
    }

    private Term arithmetic(Term left, String operator, Term right) {
        require(left.sort() == Sort.EXACT && right.sort() == Sort.EXACT);
        return new Term(Formula.of(Form.ARITHMETIC, operator, left.formula(), right.formula()), Sort.EXACT);
    }

    /** Only a cast that changes no value can be left out. */
    private Term cast(Term term, String type) {
        Sort sort = term.sort();
        String text = term.formula().text();
        if (term.formula().form() == Form.PLAIN || sort == Sort.QUOTED) {
            if (type.matches("numeric|double precision")
                    || type.matches("smallint|integer|bigint") && !text.contains(".")) {
                return number(text);
            }
            require(sort == Sort.QUOTED && type.matches("text|character varying|date|timestamp without time zone"));
        } else {
            require(type.equals("numeric") && sort == Sort.EXACT
                    || type.equals("text") && (sort == Sort.TEXT || sort == Sort.COLLATED));
        }
        return term;
    }

    private String typeName() {
        StringJoiner name = new StringJoiner(" ").add(next());
        while (!tokens.isEmpty()
                && TYPE_WORDS.contains(tokens.element())
                && (!tokens.element().equals("]") || name.toString().endsWith("["))) {
            name.add(next());
        }
        return name.toString();
    }

    private Term primary() {
        String token = next();
        if (token.equals("(")) {
            Term inner = or();
            require(take(")"));
            return inner;
        }
        if (token.length() > 1 && token.endsWith("'")) {
            require(!own || token.startsWith("'"));
            return new Term(Formula.of(Form.QUOTED, unquoted(token.substring(token.indexOf('\'')))), Sort.QUOTED);
        }
        if (Character.isDigit(token.charAt(0))) {
            return number(token);
        }
        if (token.equalsIgnoreCase("true") || token.equalsIgnoreCase("false")) {
            return test(Form.PLAIN, token.toUpperCase(Locale.ROOT));
        }
        require(!own || !BUILT_IN.matcher(token).matches());
        return take("(")
                ? length(token.toLowerCase(Locale.ROOT))
                : column(token.matches("(?s)[`\"].+") ? unquoted(token) : token);
    }

    private Term column(String name) {
        Sort sort = columns.get(name);
        if (sort == null) {
            throw new Untranslatable(name + ", which is none of its stored columns");
        }
        Formula column = Formula.of(Form.COLUMN, name);
        // Where truth is kept as a number, a column alone is no condition.
        return sort == Sort.TRUTH
                ? test(Form.INFIX, "<>", column, Formula.of(Form.PLAIN, "FALSE"))
                : new Term(column, sort);
    }

    private Term length(String function) {
        if (!function.matches(own ? "char(acter)?_length" : "(char_|character_|octet_)?length")) {
            throw new Untranslatable("the function " + function);
        }
        Term argument = or();
        Sort sort = argument.sort();
        boolean bytes =
                sort == Sort.BYTES || function.equals("octet_length") || function.equals("length") && lengthCountsBytes;
        require(take(")"));
        require(sort == Sort.BYTES || sort == Sort.TEXT || sort == Sort.COLLATED && (!bytes || lengthCountsBytes));
        return new Term(
                Formula.of(Form.FUNCTION, bytes ? "OCTET_LENGTH" : "CHAR_LENGTH", argument.formula()), Sort.EXACT);
    }

    private Term number(String text) {
        require(NUMBER.matcher(text).matches());
        return new Term(Formula.of(Form.PLAIN, text), Sort.EXACT);
    }

    private static String unquoted(String token) {
        String quote = token.substring(0, 1);
        return token.substring(1, token.length() - 1).replace(quote + quote, quote);
    }

    private Term negated(Term term, boolean negate) {
        return negate ? test(Form.PREFIX, "NOT", truth(term)) : term;
    }

    private static Term test(Form form, String operator, Formula... operands) {
        return new Term(Formula.of(form, operator, operands), Sort.TRUTH);
    }

    private Formula truth(Term term) {
        require(term.sort() == Sort.TRUTH || own && term.sort() == Sort.EXACT);
        return term.formula();
    }

    private String next() {
        require(!tokens.isEmpty());
        last = tokens.remove();
        return last;
    }

    private boolean take(String word) {
        boolean found = word.equalsIgnoreCase(tokens.peek());
        if (found) {
            next();
        }
        return found;
    }

    private void require(boolean condition) {
        if (!condition) {
            throw new Untranslatable(last);
        }
    }
}
