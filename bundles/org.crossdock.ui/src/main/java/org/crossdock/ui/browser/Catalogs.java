package org.crossdock.ui.browser;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.crossdock.engine.Engine;
import org.crossdock.spi.Browser;
import org.crossdock.spi.schema.Field;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.task.ServerSpec;
import org.crossdock.ui.connections.Passwords;
import org.crossdock.ui.kit.Listeners;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** What has been read from the servers, shared by the browser, the wizard and the editors. */
@Component(service = Catalogs.class)
public final class Catalogs {
    private final Engine engine;
    private final Passwords passwords;
    private final Map<ServerSpec, Listing> listings = new ConcurrentHashMap<>();
    private final Listeners changed = new Listeners();

    @Activate
    public Catalogs(@Reference Engine engine, @Reference Passwords passwords) {
        this.engine = engine;
        this.passwords = passwords;
    }

    public Listeners changed() {
        return changed;
    }

    public Listing of(ServerSpec server) {
        return listings.computeIfAbsent(
                server,
                key -> new Listing(
                        key.address().toString(),
                        work -> look(key, browser -> {
                            work.accept(browser.catalog());
                            return true;
                        }),
                        changed::fire));
    }

    public void refresh(ServerSpec server) {
        listings.remove(server);
        changed.fire();
    }

    /** Every table of the server, as it is now. It blocks. */
    public List<TableSummary> readTables(ServerSpec server) {
        return look(
                server,
                browser -> browser.catalog().namespaces().stream()
                        .flatMap(namespace -> browser.catalog().tables(namespace).stream())
                        .toList());
    }

    /** It blocks. */
    public List<Field> proposeFields(ServerSpec server, TableName table) {
        return look(server, browser -> browser.catalog().proposeFields(table));
    }

    /** Connects for one piece of work, so that no idle session is left on the server. It blocks. */
    <T> T look(ServerSpec server, Function<Browser, T> work) {
        return passwords.using(List.of(server), credentials -> {
            try (Browser browser = engine.browse(credentials.endpoint(server))) {
                return work.apply(browser);
            }
        });
    }
}
