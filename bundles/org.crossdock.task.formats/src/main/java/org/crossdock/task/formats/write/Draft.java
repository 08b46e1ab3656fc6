package org.crossdock.task.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.ServerExport;
import org.crossdock.task.formats.read.Finding;
import org.crossdock.task.formats.read.Finding.Fate;
import org.crossdock.task.formats.read.Setting;

/** What a translator makes of a file. */
public final class Draft {
    private final Options task = new Options(KeyPath.ROOT);
    private final List<Options> sources = new ArrayList<>();
    private final Map<String, ServerDraft> servers = new LinkedHashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    private Job job = Job.RUN;

    public Draft() {
        task.set("version", "1");
        // None of the other tools minds a rule that matches nothing.
        task.set("allow-unmatched", true);
    }

    public Options task() {
        return task;
    }

    public Options addSource(String id, Setting... origins) {
        Options source = new Options(KeyPath.of("sources"));
        source.set("id", id, origins);
        sources.add(source);
        return source;
    }

    /**
     * @param prefix of its keys within the owner, such as "target."
     * @param role names the variable for its password
     */
    public ServerDraft addServer(Options owner, String prefix, String role) {
        String variable = ServerExport.passwordVariable(role, servers::containsKey);
        ServerDraft server = new ServerDraft(owner, prefix, variable);
        servers.put(variable, server);
        return server;
    }

    public ServerDraft addTarget() {
        return addServer(task, "target.", "target");
    }

    /** Such a stream would otherwise be taken for one that goes on where the other tool stopped. */
    public static void beginsNow(Setting start) {
        start.warn(
                "With no start, a first run streams from the present. A position that the other tool has stored is not read.",
                "To take over from a running task, stop it and give its position here.");
    }

    /** For a tool that names its tasks in no way. */
    public static String nameAfter(String... parts) {
        return UUID.nameUUIDFromBytes(String.join("\0", parts).getBytes(UTF_8))
                .toString()
                .substring(0, 8);
    }

    /** Call it once the rules are in. */
    public void computeConditionsIn(String zone, Setting... origins) {
        if (task.hasConditions() || sources.stream().anyMatch(Options::hasConditions)) {
            task.set("conditions-zone", zone, origins);
        }
    }

    public void askFor(Job asked, Setting... origins) {
        job = asked;
        Options.tell("the command " + asked.command(), origins);
    }

    /** Ends the work on a file whose tool refuses the keys that it does not know. */
    public Draft closeStrictly(Setting file) {
        findings.addAll(file.report(Fate.REFUSED, "The key is unknown here."));
        return this;
    }

    /** Ends the work on a file whose tool passes over the keys that it does not know. */
    public Draft closeLeniently(Setting file) {
        findings.addAll(file.report(Fate.WARNING, "The key is unknown here, and is passed over."));
        return this;
    }

    public Job job() {
        return job;
    }

    public List<Finding> findings() {
        return List.copyOf(findings);
    }

    public List<ServerDraft> servers() {
        return List.copyOf(servers.values());
    }

    /** An address that is not known is an empty text. Call it once. */
    public Fragment.Keys fragment() {
        task.hoist(sources);
        task.set(
                "sources",
                new Fragment.Items(
                        sources.stream().<Fragment>map(Options::fragment).toList()));
        return task.fragment();
    }
}
