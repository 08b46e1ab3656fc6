package org.crossdock.demo;

import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps a shop trading in the background until it is closed. */
final class Trading implements AutoCloseable {
    private static final long PAUSE_MILLIS = 15;

    private final CountDownLatch closing = new CountDownLatch(1);
    private final AtomicLong transactions = new AtomicLong();
    private final CompletableFuture<Void> work;

    Trading(Shop shop) {
        work = CompletableFuture.runAsync(() -> trade(shop), job -> new Thread(job, "trading").start());
    }

    /** How many have been committed. It fails if the trading has. */
    long transactions() {
        work.getNow(null);
        return transactions.get();
    }

    @Override
    public void close() {
        closing.countDown();
        work.join();
    }

    private void trade(Shop shop) {
        try {
            while (!closing.await(PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
                shop.trade();
                transactions.incrementAndGet();
            }
        } catch (SQLException | InterruptedException e) {
            throw new CompletionException(e);
        }
    }
}
