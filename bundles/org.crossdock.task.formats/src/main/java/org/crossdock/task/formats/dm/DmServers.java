package org.crossdock.task.formats.dm;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.crossdock.task.TextFiles;
import org.crossdock.task.formats.read.Documents;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Draft;
import org.crossdock.task.formats.write.ServerDraft;

/** Translates the target's connection, and the source files that hold those of the sources. */
final class DmServers {
    private static final Pattern TOML = Pattern.compile("(?m)^[ \\t]*+(source-id[ \\t]*+=|\\[from])");

    private final List<Setting> configs;
    private final Set<Setting> used = new HashSet<>();
    private final Optional<DmCipher> cipher;

    DmServers(List<Path> files, Optional<DmCipher> cipher) {
        this.cipher = cipher;
        configs = files.stream().distinct().map(DmServers::read).toList();
    }

    private static Setting read(Path file) {
        String text = TextFiles.read(file, "source file");
        return TOML.matcher(text).find() ? Documents.toml(file, text) : Documents.yaml(file, text);
    }

    /** Returns the source's file, if it was given. */
    Optional<Setting> connectSource(Setting id, ServerDraft server) {
        List<Setting> found = configs.stream()
                .filter(config -> config.key("source-id").required().equals(id.required()))
                .toList();
        used.addAll(found);
        found.stream()
                .skip(1)
                .forEach(config ->
                        config.refuse("An earlier source file has the same source-id.", "Give only one of them."));
        if (found.isEmpty()) {
            id.missing(
                    "A task of DM does not say where its source " + id.required() + " is.",
                    "Give that source's file (--source-config, or Source files in the workbench), or import the task and fill in its url.");
            return Optional.empty();
        }
        Setting config = found.get(0);
        config.key("source-id").became("id: " + id.required());
        connect(config.key("from").require(), server);
        config.equivalent(
                "Crossdock finds it out from the server.", "flavor", "charset", "enable-gtid", "auto-fix-gtid");
        config.equivalent("Crossdock chooses its own.", "server-id");
        config.equivalent("An outage is waited out, as the task's retry keys say.", "checker");
        config.noEffect(
                "The log is read from the source, with no relay.",
                "enable-relay",
                "relay-dir",
                "relay-binlog-name",
                "relay-binlog-gtid",
                "purge");
        config.noEffect(
                "It is for DM's own worker.",
                "enable",
                "name",
                "meta-dir",
                "log-level",
                "log-file",
                "log-format",
                "log-rotate",
                "worker-addr",
                "advertise-addr",
                "join",
                "tracer");
        return Optional.of(config);
    }

    void connect(Setting database, ServerDraft server) {
        server.locate("mysql", database.key("host").require(), database.key("port"), 3306, database.key("user"));
        password(database.key("password"), server);
        database.equivalent("Statements are sized by the server's own limit.", "max-allowed-packet");
        for (Setting variable : database.key("session").members()) {
            if (variable.name().matches("(?i)sql_mode|time_zone|foreign_key_checks|unique_checks|tidb_.*")) {
                variable.noEffect("Crossdock sets its sessions up so that values arrive as they are.");
            } else {
                variable.lacks("Crossdock sets no session variable that a task names.");
            }
        }
        Setting security = database.key("security");
        security.key("ssl-ca").text().ifPresent(path -> server.trust(path, security.key("ssl-ca")));
        security.keys("ssl-cert", "ssl-key")
                .forEach(key -> key.lacks("Crossdock cannot log in with a client certificate."));
        security.key("cert-allowed-cn").lacks("Crossdock checks a certificate against the host's name alone.");
    }

    private void password(Setting password, ServerDraft server) {
        if (!DmCipher.isEncrypted(password.exactText())) {
            server.password(password);
        } else if (cipher.isPresent()) {
            password.as(cipher.get()::decrypt).ifPresent(plain -> server.password(plain, password));
        } else {
            server.expectPassword();
            password.missing(
                    "The password is encrypted.",
                    "Give DM's key file (--secret-key-file, or Key file in the workbench), or write the password itself there.");
        }
    }

    void close(Draft draft) {
        for (Setting config : configs) {
            if (!used.contains(config)) {
                config.warn("No instance of the task has its source-id.", "Leave the file out, or correct the id.");
            }
            draft.closeStrictly(config);
        }
    }
}
