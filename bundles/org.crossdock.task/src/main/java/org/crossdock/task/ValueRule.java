package org.crossdock.task;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;

/** What a column holds in the target, if not the source's values as they are. */
public sealed interface ValueRule {
    /** Fails with {@code BAD_TASK} if the table's name does not fit the rule. */
    Fixed fixedFor(TableName table, boolean lowerCase);

    /** A rule that no longer depends on the table's name. */
    sealed interface Fixed extends ValueRule {
        @Override
        default Fixed fixedFor(TableName table, boolean lowerCase) {
            return this;
        }
    }

    /** Gives a new column one value. */
    sealed interface Fill extends ValueRule {
        /** Whether the column joins the unique indexes of a table that the task creates. */
        boolean key();
    }

    record Affix(String prefix, String suffix) implements Fixed {}

    /** Sets these bits in an id, which must lie below them. */
    record HighBits(long bits) implements Fixed {
        public static final long LARGEST_ID = (1L << 44) - 1;
    }

    record Constant(String text, boolean key) implements Fixed, Fill {}

    /**
     * DM's partition id. Below the sign come 4 bits of the instance, 7 of the namespace's number and 8 of the table's. A part
     * that is left out takes no room.
     *
     * @param namespace what stands before the separator and the number in the namespace's name
     * @param table likewise in the table's
     */
    record PartitionId(OptionalInt instance, Optional<String> namespace, Optional<String> table, String separator)
            implements ValueRule {
        private static final int INSTANCE_BITS = 4;
        private static final int NAMESPACE_BITS = 7;
        private static final int TABLE_BITS = 8;

        @Override
        public Fixed fixedFor(TableName source, boolean lowerCase) {
            UnaryOperator<String> fold = name -> lowerCase ? name.toLowerCase(Locale.ROOT) : name;
            int shift = Long.SIZE - 1;
            long bits = 0;
            if (instance.isPresent()) {
                shift -= INSTANCE_BITS;
                bits |= (long) instance.getAsInt() << shift;
            }
            if (namespace.isPresent()) {
                shift -= NAMESPACE_BITS;
                bits |= number(source, fold.apply(source.namespace()), namespace.get(), NAMESPACE_BITS) << shift;
            }
            if (table.isPresent()) {
                shift -= TABLE_BITS;
                bits |= number(source, fold.apply(source.name()), table.get(), TABLE_BITS) << shift;
            }
            return new HighBits(bits);
        }

        private long number(TableName source, String name, String prefix, int width) {
            if (name.equals(prefix)) {
                return 0;
            }
            String digits = name.startsWith(prefix + separator) ? name.substring((prefix + separator).length()) : "";
            if (!digits.matches("0*\\d{1,3}") || Long.parseLong(digits) >> width > 0) {
                throw misfit(
                        source,
                        "For its partition id, " + name + " must be " + prefix + ", or " + prefix + separator
                                + " and a number from 0 to " + ((1 << width) - 1) + ".");
            }
            return Long.parseLong(digits);
        }
    }

    /** @param extract keeps only what its groups find in the name */
    record ShardName(Part part, Optional<Regex> extract, boolean key) implements Fill {
        public enum Part {
            SOURCE,
            NAMESPACE,
            TABLE
        }

        @Override
        public Fixed fixedFor(TableName table, boolean lowerCase) {
            return switch (part) {
                case SOURCE -> throw new IllegalStateException("Only the task of one source knows its id.");
                case NAMESPACE -> from(table.namespace(), table);
                case TABLE -> from(table.name(), table);
            };
        }

        Constant from(String name, Object subject) {
            return new Constant(
                    extract.map(regex -> regex.groups(name)
                                    .orElseThrow(() -> misfit(
                                            subject, "The extract " + regex + " finds nothing in " + name + ".")))
                            .orElse(name),
                    key);
        }
    }

    private static CrossdockException misfit(Object subject, String cause) {
        return new Problem(
                        Problem.Code.BAD_TASK,
                        subject.toString(),
                        cause,
                        "Correct the column rule, or narrow its pattern.")
                .exception();
    }
}
