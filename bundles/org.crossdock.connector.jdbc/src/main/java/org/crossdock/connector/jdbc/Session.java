package org.crossdock.connector.jdbc;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.Watchdog;

/** One connection, whose errors come as problems. */
public final class Session implements AutoCloseable {
    private final Connection connection;
    private final Sessions owner;
    private final Lifeline line;
    private final AtomicInteger callsInFlight = new AtomicInteger();

    /** Calls share it, and a transaction has it alone. */
    private final ReadWriteLock turn = new ReentrantReadWriteLock();

    private volatile boolean closed;

    @FunctionalInterface
    public interface Call<T> {
        T on(Connection connection) throws SQLException, IOException;
    }

    @FunctionalInterface
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    Session(Connection connection, Sessions owner, Lifeline line) {
        this.line = line;
        this.connection = connection;
        this.owner = owner;
    }

    public <T> T call(Call<T> call) {
        turn.readLock().lock();
        callsInFlight.incrementAndGet();
        Watchdog.Watch watch = Watchdog.over(line);
        try (watch) {
            return call.on(connection);
        } catch (SQLException e) {
            throw failure(e);
        } catch (IOException e) {
            throw failure(new SQLException(e.getMessage(), "08006", e));
        } catch (RuntimeException e) {
            // A driver whose socket is closed under it may fail in any way.
            throw closed || line.isCut() ? failure(new SQLException("the connection was closed", "08003", e)) : e;
        } finally {
            callsInFlight.decrementAndGet();
            turn.readLock().unlock();
        }
    }

    /** All or nothing. Other threads that share the session wait, or their statements would be part of it. */
    public void transaction(Runnable work) {
        turn.writeLock().lock();
        try {
            execute("BEGIN");
            settle(work);
        } finally {
            turn.writeLock().unlock();
        }
    }

    /** Does the work, and then commits whatever transaction is open, or rolls it back if the work has failed. */
    public void settle(Runnable work) {
        try {
            work.run();
        } catch (CrossdockException failure) {
            if (!failure.is(Problem.Code.CONNECTION)) {
                execute("ROLLBACK");
            }
            throw failure;
        }
        execute("COMMIT");
    }

    private CrossdockException failure(SQLException error) {
        return line.isCut() ? owner.stalled().exception(error) : owner.failure(error);
    }

    public int majorVersion() {
        return call(open -> open.getMetaData().getDatabaseMajorVersion());
    }

    public Tuning tuning() {
        return owner.tuning();
    }

    /** Has the connection count as lost if the server says nothing for so long; zero for no limit. */
    public void limitSilence(Duration most) {
        call(open -> {
            open.setNetworkTimeout(Runnable::run, Math.toIntExact(most.toMillis()));
            return most;
        });
    }

    /** Runs the text as it is, and returns the number of rows changed. */
    public long execute(String sql) {
        return call(open -> {
            try (Statement statement = open.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.execute(sql);
                return statement.getLargeUpdateCount();
            }
        });
    }

    public <T> List<T> query(RowMapper<T> mapper, String sql) {
        return call(open -> {
            try (Statement statement = open.createStatement()) {
                statement.setEscapeProcessing(false);
                ResultSet result = statement.executeQuery(sql);
                List<T> rows = new ArrayList<>();
                while (result.next()) {
                    rows.add(mapper.map(result));
                }
                return rows;
            }
        });
    }

    /** The first column of each row, with NULL as the empty text. */
    public List<String> texts(String sql) {
        return query(row -> Objects.toString(row.getString(1), ""), sql);
    }

    public String text(String sql) {
        return texts(sql).get(0);
    }

    public boolean test(String sql) {
        return query(row -> row.getBoolean(1), sql).contains(true);
    }

    /** Tries something, and carries on otherwise if the user lacks a privilege for it. */
    public static <T> T unlessDenied(Supplier<T> attempt, Function<CrossdockException, T> otherwise) {
        try {
            return attempt.get();
        } catch (CrossdockException failure) {
            if (!failure.is(Problem.Code.PRIVILEGE)) {
                throw failure;
            }
            return otherwise.apply(failure);
        }
    }

    /** Runs a statement, and returns what the server said if the user may not. */
    public List<Problem> denials(String sql) {
        return unlessDenied(
                () -> {
                    execute(sql);
                    return List.of();
                },
                CrossdockException::problems);
    }

    /** The server's own error behind a failure, if there was one. */
    public static Optional<SQLException> origin(CrossdockException failure) {
        return failure.getCause() instanceof SQLException origin ? Optional.of(origin) : Optional.empty();
    }

    /** The same, if it is a lasting answer. Any other failure is thrown on. */
    public static SQLException refusal(CrossdockException failure) {
        failure.throwIfRetriable();
        return origin(failure).orElseThrow(() -> failure);
    }

    /** Any thread may call it. The server rolls back what is not committed. */
    @Override
    public void close() {
        closed = true;
        owner.forget(this);
        try {
            if (callsInFlight.get() > 0) {
                line.drop();
                connection.abort(Runnable::run);
            } else {
                connection.close();
            }
        } catch (SQLException e) {
            // A connection too broken to be closed is gone already.
        }
    }
}
