package org.crossdock.ui.connections;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.spi.Tls;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SshSpec;
import org.crossdock.task.file.TaskKeys;
import org.crossdock.ui.kit.Listeners;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Shelf;
import org.osgi.service.component.annotations.Component;

/** The saved connections, and those that opened tasks lend for as long as the workbench runs. */
@Component(service = Connections.class)
public final class Connections {
    private final Shelf shelf;
    private final Map<String, Connection> byId = new ConcurrentHashMap<>();
    private final Listeners changed = new Listeners();

    public Connections() {
        this(Services.workspace("connections"));
    }

    Connections(Path folder) {
        shelf = new Shelf(folder);
        shelf.readAll(Connections::decode).forEach(connection -> byId.put(connection.id(), connection));
    }

    public Listeners changed() {
        return changed;
    }

    public List<Connection> all() {
        return byId.values().stream()
                .sorted(Comparator.comparing(Connection::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    public Optional<Connection> find(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    public Optional<Connection> find(ServerSpec server) {
        return all().stream()
                .filter(connection -> connection.reaches(server))
                .max(Comparator.comparing(Connection::production));
    }

    /** A task's server, with the files of its connection for any CA, SSH key or known hosts that this machine lacks. */
    ServerSpec fromHere(ServerSpec server) {
        List<ServerSpec> known = all().stream()
                .filter(connection -> connection.reaches(server))
                .map(Connection::server)
                .toList();
        return new ServerSpec(
                server.address(),
                server.password(),
                new Tls(
                        server.tls().mode(),
                        fileHere(
                                server.tls().authority(),
                                known,
                                other -> other.tls().authority())),
                server.ssh().map(ssh -> sshFromHere(ssh, known)));
    }

    /** The user and the passphrase go with the key. */
    private static SshSpec sshFromHere(SshSpec ssh, List<ServerSpec> known) {
        SshSpec login = Stream.concat(Stream.of(ssh), known.stream().flatMap(other -> other.ssh().stream()))
                .filter(other -> other.key().stream().allMatch(Files::isReadable))
                .findFirst()
                .orElse(ssh);
        return new SshSpec(
                ssh.host(),
                ssh.port(),
                login.user(),
                login.key(),
                login.password(),
                fileHere(ssh.knownHosts(), known, other -> other.ssh().flatMap(SshSpec::knownHosts)));
    }

    /** Without another file the missing one stays, so that its check fails and is never dropped. */
    private static Optional<Path> fileHere(
            Optional<Path> named, List<ServerSpec> known, Function<ServerSpec, Optional<Path>> file) {
        return named.map(
                own -> Stream.concat(Stream.of(own), known.stream().map(file).flatMap(Optional::stream))
                        .filter(Files::isReadable)
                        .findFirst()
                        .orElse(own));
    }

    /** A task's server, with the name and the mark of its connection where it has one. */
    public Connection describe(String fallbackName, ServerSpec server) {
        Optional<Connection> known = find(server);
        return new Connection(
                fallbackName,
                known.map(Connection::name).orElse(fallbackName),
                server,
                known.filter(Connection::production).isPresent());
    }

    public void save(Connection connection) {
        shelf.write(encode(connection));
        byId.put(connection.id(), connection);
        changed.fire();
    }

    /** Lists a task's server without saving it, unless it is listed already. */
    public void lend(String name, ServerSpec server) {
        if (find(server).isEmpty()) {
            String id = Connection.newId();
            byId.put(id, new Connection(id, unusedName(name), server, false));
            changed.fire();
        }
    }

    public void delete(Connection connection) {
        shelf.delete(connection.id());
        byId.remove(connection.id());
        changed.fire();
    }

    public String unusedName(String wish) {
        Set<String> taken = all().stream().map(Connection::name).collect(Collectors.toSet());
        String name = wish;
        for (int number = 2; taken.contains(name); number++) {
            name = wish + " " + number;
        }
        return name;
    }

    private static Shelf.Card encode(Connection connection) {
        Shelf.Card card = new Shelf.Card(connection.id());
        ConnectionDraft draft = ConnectionDraft.of(connection);
        for (ConnectionDraft.Field field : ConnectionDraft.Field.values()) {
            card.with(TaskKeys.word(field), draft.get(field));
        }
        return card;
    }

    private static Connection decode(Shelf.Card card) {
        ConnectionDraft draft = new ConnectionDraft(card.id());
        for (ConnectionDraft.Field field : ConnectionDraft.Field.values()) {
            draft.set(field, card.get(TaskKeys.word(field)));
        }
        return draft.connection();
    }
}
