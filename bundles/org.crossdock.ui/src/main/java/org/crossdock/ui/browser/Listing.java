package org.crossdock.ui.browser;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.crossdock.spi.Catalog;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.ui.kit.Failures;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.jobs.Job;

/** One server's namespaces and tables. Asking never blocks: what is not known yet is read in a job. */
public final class Listing {
    /** With so few namespaces, all are read at once, so that their sizes show. */
    private static final int FEW_NAMESPACES = 12;

    private final Consumer<Consumer<Catalog>> server;
    private final Runnable changed;
    private final Job reader;
    private final Map<String, Loading<List<TableSummary>>> tables = new ConcurrentHashMap<>();
    private final Queue<String> wanted = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean asked = new AtomicBoolean();
    private volatile Loading<List<String>> namespaces = Loading.pending();

    /** @param server connects, and lends its catalog to the given work */
    Listing(String name, Consumer<Consumer<Catalog>> server, Runnable changed) {
        this.server = server;
        this.changed = changed;
        reader = Job.create("Reading the tables of " + name, this::readWanted);
    }

    public Loading<List<String>> namespaces() {
        if (!asked.getAndSet(true)) {
            reader.schedule();
        }
        return namespaces;
    }

    public Loading<List<TableSummary>> tables(String namespace) {
        Loading<List<TableSummary>> known = tables.putIfAbsent(namespace, Loading.pending());
        if (known == null) {
            wanted.add(namespace);
            reader.schedule();
        }
        return known == null ? Loading.pending() : known;
    }

    /** What has been read of a namespace, without reading more. */
    public Optional<List<TableSummary>> peek(String namespace) {
        return tables.getOrDefault(namespace, Loading.pending()).value();
    }

    private void readWanted(IProgressMonitor monitor) {
        if (wanted.isEmpty() && !namespaces.equals(Loading.pending())) {
            return;
        }
        try {
            server.accept(catalog -> {
                if (namespaces.value().isEmpty()) {
                    List<String> names = catalog.namespaces().stream()
                            .sorted(String.CASE_INSENSITIVE_ORDER)
                            .toList();
                    namespaces = Loading.of(names);
                    if (names.size() <= FEW_NAMESPACES) {
                        names.forEach(this::tables);
                    }
                    changed.run();
                }
                for (String next = wanted.poll(); next != null; next = wanted.poll()) {
                    tables.put(next, read(catalog, next));
                    changed.run();
                }
            });
        } catch (RuntimeException failure) {
            List<Problem> problems = Failures.problems(failure);
            if (namespaces.value().isEmpty()) {
                namespaces = Loading.failed(problems);
            }
            for (String next = wanted.poll(); next != null; next = wanted.poll()) {
                tables.put(next, Loading.failed(problems));
            }
            changed.run();
        }
    }

    private static Loading<List<TableSummary>> read(Catalog catalog, String namespace) {
        try {
            return Loading.of(catalog.tables(namespace).stream()
                    .sorted(Comparator.comparing(table -> table.name().name(), String.CASE_INSENSITIVE_ORDER))
                    .toList());
        } catch (CrossdockException failure) {
            return Loading.failed(failure.problems());
        }
    }
}
