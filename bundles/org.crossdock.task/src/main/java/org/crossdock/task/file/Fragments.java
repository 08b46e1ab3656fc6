package org.crossdock.task.file;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.crossdock.spi.Tls;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.Password;
import org.crossdock.task.Route;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.SshSpec;
import org.crossdock.task.Task;
import org.crossdock.task.file.Fragment.Keys;

/** The parts of a task as its file states them. Defaults are left out, and so is any password given as text. */
public final class Fragments {
    private Fragments() {}

    static Keys task(Task task) {
        Keys copy = Keys.NONE
                .with("workers", unless(task.copy().workers(), CopyOptions.DEFAULT.workers()))
                .with("chunk-rows", task.copy().chunkRows().stream().boxed().findAny());
        return Keys.NONE
                .with("version", TaskKeys.VERSION)
                .with("name", task.name())
                .with("mode", TaskKeys.word(task.mode()))
                .with("sources", list(task.sources(), Fragments::source))
                .with("target", server(task.target()))
                .with(
                        "tables",
                        Keys.NONE
                                .with(
                                        "include",
                                        list(task.tables().include(), Fragment::of)
                                                .orElse(new Fragment.Items(List.of())))
                                .with("exclude", list(task.tables().exclude(), Fragment::of)))
                .with("routes", list(task.routes(), Fragments::route))
                .with("columns", list(task.columns(), Fragments::columnRule))
                .with("copy", unless(copy, Keys.NONE));
    }

    public static Keys source(SourceSpec source) {
        return server(Keys.NONE.with("id", source.id()), source.server());
    }

    public static Keys server(ServerSpec server) {
        return server(Keys.NONE, server);
    }

    public static Keys ssh(SshSpec ssh) {
        return Keys.NONE
                .with("host", ssh.host())
                .with("port", unless(ssh.port(), 22))
                .with("user", ssh.user())
                .with("key", ssh.key())
                .with("password", reference(ssh.password()))
                .with("known-hosts", ssh.knownHosts());
    }

    public static Keys route(Route route) {
        return Keys.NONE
                .with("from", route.from().toString())
                .with("to", route.to().toString());
    }

    public static Keys columnRule(ColumnRule rule) {
        boolean changes = rule.rename().isPresent() || rule.type().isPresent();
        return Keys.NONE
                .with("table", rule.table().toString())
                .with("column", rule.column())
                .with("rename", rule.rename())
                .with("type", rule.type())
                .with("drop", Optional.of(rule.drop()).filter(drop -> drop || !changes));
    }

    private static Keys server(Keys start, ServerSpec server) {
        return start.with("url", server.address().toString())
                .with("password", reference(server.password()))
                .with("tls", unless(server.tls().mode(), Tls.DEFAULT.mode()).map(TaskKeys::word))
                .with("tls-ca", server.tls().authority())
                .with("ssh", server.ssh().map(Fragments::ssh));
    }

    static Optional<String> reference(Password password) {
        if (password instanceof Password.Environment environment) {
            return Optional.of("${env:" + environment.variable() + "}");
        }
        return password instanceof Password.File file ? Optional.of("${file:" + file.path() + "}") : Optional.empty();
    }

    private static <T> Optional<Fragment> list(List<T> items, Function<T, Fragment> item) {
        return items.isEmpty()
                ? Optional.empty()
                : Optional.of(new Fragment.Items(items.stream().map(item).toList()));
    }

    private static <T> Optional<T> unless(T value, T usual) {
        return value.equals(usual) ? Optional.empty() : Optional.of(value);
    }
}
