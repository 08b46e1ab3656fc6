package org.crossdock.ui.connections;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Secret;
import org.crossdock.task.Credentials;
import org.crossdock.task.Password;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SshSpec;
import org.crossdock.task.Task;
import org.crossdock.ui.kit.Services;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Finds a password: where the task says if this machine has that, else in secure storage, else by asking. Only off the UI thread. */
@Component(service = Passwords.class)
public final class Passwords implements Credentials {
    private final Map<String, Secret> inMemory = new ConcurrentHashMap<>();
    private final Set<String> doubted = ConcurrentHashMap.newKeySet();
    private final Connections connections;

    @Activate
    public Passwords(@Reference Connections connections) {
        this.connections = connections;
    }

    @Override
    public Endpoint endpoint(ServerSpec server) {
        ServerSpec here = connections.fromHere(server);
        CrossdockException.throwIfAny(
                Stream.of(here.tls().authority(), here.ssh().flatMap(SshSpec::key))
                        .flatMap(Optional::stream)
                        .filter(file -> !Files.isReadable(file))
                        .map(file -> new Problem(
                                Problem.Code.BAD_TASK,
                                server.address().toString(),
                                "It needs " + file + ", which cannot be read on this machine.",
                                "Edit the server's connection, and name a copy of that file."))
                        .toList());
        return Credentials.super.endpoint(here);
    }

    @Override
    public Secret passwordOf(ServerSpec server) {
        return obtain(Account.of(server));
    }

    @Override
    public Secret sshPasswordOf(SshSpec ssh) {
        return obtain(Account.of(ssh));
    }

    /** Whether the server can be reached with no question to the user. Any thread may ask. */
    public boolean atHand(ServerSpec server) {
        return Account.allOf(connections.fromHere(server)).stream()
                .allMatch(account -> isStated(account) || inMemory.containsKey(account.name()));
    }

    /** Whether the task takes a password from a variable or a file that is not here. */
    public static boolean isForAnotherMachine(ServerSpec server) {
        return Account.allOf(server).stream()
                .anyMatch(account -> account.lacking().isPresent());
    }

    /** Does work on the task's servers. */
    public <T> T using(Task task, Function<Credentials, T> work) {
        return using(task.servers().toList(), work);
    }

    /** Does work on the servers. After a refused login, their passwords are asked for again. */
    public <T> T using(List<ServerSpec> servers, Function<Credentials, T> work) {
        try {
            return work.apply(this);
        } catch (CrossdockException failure) {
            doubt(servers, failure.problems());
            throw failure;
        }
    }

    /** Has the passwords asked for again that the problems say were refused. */
    public void doubt(List<ServerSpec> servers, List<Problem> problems) {
        List<String> refused = problems.stream()
                .filter(problem -> problem.code() == Problem.Code.LOGIN)
                .map(Problem::subject)
                .toList();
        List<ServerSpec> named = servers.stream()
                .filter(server -> refused.stream()
                        .anyMatch(subject -> subject.contains(server.address().toString())))
                .toList();
        if (!refused.isEmpty()) {
            (named.isEmpty() ? servers : named)
                    .stream()
                            .flatMap(server -> Account.allOf(connections.fromHere(server)).stream())
                            .filter(account -> inMemory.remove(account.name()) != null)
                            .forEach(account -> doubted.add(account.name()));
        }
    }

    /** Saves the passwords that a task holds as text. */
    public void adopt(ServerSpec server) {
        Account.allOf(server).stream()
                .filter(account -> account.stated() instanceof Password.Literal)
                .forEach(account -> keep(account, account.stated().resolve(), true));
    }

    /** Erases the passwords of a server that none of the others shares. */
    void release(ServerSpec server, List<Connection> others) {
        Set<String> used = others.stream()
                .flatMap(other -> Account.allOf(other.server()).stream())
                .map(Account::name)
                .collect(Collectors.toSet());
        Account.allOf(server).stream()
                .filter(account -> !used.contains(account.name()))
                .forEach(this::forget);
    }

    boolean isSaved(Account account) {
        return vault().holds(account);
    }

    /** The password, if it can be had without asking for it. */
    synchronized Optional<Secret> known(Account account) {
        if (isStated(account)) {
            return Optional.of(account.stated().resolve());
        }
        if (!inMemory.containsKey(account.name()) && !doubted.contains(account.name())) {
            vault().read(account).ifPresent(secret -> inMemory.put(account.name(), secret));
        }
        return Optional.ofNullable(inMemory.get(account.name()));
    }

    synchronized void keep(Account account, Secret secret, boolean save) {
        if (save) {
            vault().write(account, secret);
        }
        inMemory.put(account.name(), secret);
        doubted.remove(account.name());
    }

    void forget(Account account) {
        inMemory.remove(account.name());
        doubted.remove(account.name());
        vault().erase(account);
    }

    /** One at a time, so that parallel workers ask once. */
    synchronized Secret obtain(Account account) {
        return known(account).orElseGet(() -> {
            String reason = (doubted.contains(account.name()) ? "The last login was refused. " : "")
                    + account.lacking()
                            .map(what -> "The task takes a password from " + what + ", which this machine lacks. ")
                            .orElse("")
                    + "Enter the password for " + account.name() + ", or nothing if it has none.";
            PasswordDialog.Answer answer = PasswordDialog.ask("Password", reason, PasswordDialog.Extra.SAVE)
                    .orElseThrow(() -> new Problem(
                                    Problem.Code.LOGIN,
                                    account.name(),
                                    "No password was given.",
                                    "Try again, and enter it.")
                            .exception());
            keep(account, answer.secret(), answer.save());
            return answer.secret();
        });
    }

    private static boolean isStated(Account account) {
        return !(account.stated() instanceof Password.None) && account.lacking().isEmpty();
    }

    private static Vault vault() {
        return new Vault(Services.workspace("secure-storage"));
    }
}
