package org.crossdock.tests.ui;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.servers.compare.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** A small shop on MySQL and an empty PostgreSQL, started once for all the tests that take it as a parameter. */
final class Shop implements AutoCloseable {
    static final int ORDERS = 20_000;

    final ThrowawayServer mysql = ServerKind.MYSQL.start();
    final ThrowawayServer postgres = ServerKind.POSTGRES.start();

    private Shop() {
        try {
            mysql.createDatabase("shop");
            mysql.execute(
                    "shop",
                    "CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, note VARCHAR(40), UNIQUE KEY by_name (name))",
                    "INSERT INTO customers VALUES (1, 'Inês', NULL), (2, 'Noor & Co', ''), (3, '陽菜', 'two\\nlines')",
                    "CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, customer_id INT NOT NULL, amount DECIMAL(10, 4) NOT NULL, CONSTRAINT placed_by FOREIGN KEY (customer_id) REFERENCES customers (id))",
                    "SET cte_max_recursion_depth = " + ORDERS,
                    "INSERT INTO orders WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < "
                            + ORDERS + ") SELECT i, 1 + i % 3, i / 100 FROM n",
                    "CREATE TABLE tmp_import (line TEXT)",
                    "ANALYZE TABLE customers, orders");
        } catch (SQLException failure) {
            close();
            throw new IllegalStateException(failure);
        }
    }

    /** A workbench that knows the shop's server and a new database to migrate it to. */
    Desk desk(Path folder, String targetDatabase) throws Exception {
        postgres.createDatabase(targetDatabase);
        return new Desk(folder)
                .with("source", mysql.url())
                .with("sourcePassword", mysql.password())
                .with("target", postgres.url(targetDatabase))
                .with("targetPassword", postgres.password());
    }

    Path writeTask(Path folder, String name, String mode, String targetDatabase) throws IOException {
        return org.crossdock.servers.Product.writeTask(
                Files.createDirectories(folder.resolve(name)),
                name,
                mode,
                Namespace.of(mysql, "shop"),
                Namespace.of(postgres, targetDatabase));
    }

    /** Inserts, updates and deletes orders until the result is shut down. */
    ScheduledExecutorService trade() {
        ScheduledExecutorService trading = Executors.newSingleThreadScheduledExecutor();
        trading.scheduleWithFixedDelay(
                () -> {
                    try {
                        mysql.execute(
                                "shop",
                                "INSERT INTO orders (customer_id, amount) VALUES (1, 1), (2, 2)",
                                "UPDATE orders SET amount = amount + 1 WHERE id = 7",
                                "DELETE FROM orders ORDER BY id DESC LIMIT 1");
                    } catch (SQLException failure) {
                        throw new IllegalStateException(failure);
                    }
                },
                0,
                100,
                TimeUnit.MILLISECONDS);
        return trading;
    }

    @Override
    public void close() {
        mysql.close();
        postgres.close();
    }

    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Shop.class;
        }

        @Override
        public Shop resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(Shop.class, type -> new Shop(), Shop.class);
        }
    }
}
