package org.crossdock.benchmarks;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** The target alone: it loads two ready files over two connections, and then builds its indexes. */
record Floor(Orders target) {
    private static final int CONNECTIONS = 2;

    static Floor prepare(Orders target) throws SQLException {
        var floor = new Floor(target);
        target.clear();
        target.create();
        target.fill();
        String export = target.home().isPostgres()
                ? "COPY (SELECT * FROM %s WHERE %s) TO '%s' (FORMAT binary)"
                : "SELECT * FROM %s WHERE %s INTO OUTFILE '%s'";
        for (int part = 0; part < CONNECTIONS; part++) {
            String range = "id > " + target.rows() * part / CONNECTIONS + " AND id <= "
                    + target.rows() * (part + 1) / CONNECTIONS;
            target.execute(export.formatted(target.name(), range, floor.file(part)));
        }
        return floor;
    }

    Measurement load() throws Exception {
        String load = target.home().isPostgres()
                ? "COPY %s FROM '%s' (FORMAT binary)"
                : "LOAD DATA INFILE '%2$s' INTO TABLE %1$s";
        List<Callable<Boolean>> parts = IntStream.range(0, CONNECTIONS)
                .<Callable<Boolean>>mapToObj(part -> () -> {
                    target.execute(load.formatted(target.name(), file(part)));
                    return true;
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
        try {
            return Measurement.of(() -> {
                target.create();
                for (Future<Boolean> part : threads.invokeAll(parts)) {
                    part.get();
                }
                target.index();
            });
        } finally {
            threads.shutdown();
        }
    }

    private Path file(int part) {
        return target.home().server().folder().resolve("orders-" + part);
    }
}
