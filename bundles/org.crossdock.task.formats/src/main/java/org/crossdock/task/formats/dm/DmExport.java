package org.crossdock.task.formats.dm;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.task.Task;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.ServerExport;
import org.crossdock.task.file.TaskFile;
import org.crossdock.task.formats.read.Documents;
import org.crossdock.task.formats.read.Finding;
import org.crossdock.task.formats.read.Finding.Fate;
import org.crossdock.task.formats.read.Setting;

/**
 * A task as DM's files, with no password.
 *
 * @param files by name: the task, and then a file for each source
 * @param command starts the task
 * @param warnings where DM will do otherwise, and the tuning that it lacks
 */
public record DmExport(Map<String, String> files, String command, List<Problem> warnings) {
    /** Fails with each key that DM cannot express. It goes by the task's keys, so one that it does not know is refused. */
    public static DmExport of(Task task, Path origin) {
        Setting ours = Documents.yaml(origin, TaskFile.write(task));
        DmWriter writer = new DmWriter(ours);
        Fragment.Keys theirs = writer.task();
        List<Finding> findings = ours.report(Fate.REFUSED, "DM has nothing for this key.");
        CrossdockException.throwIfAny(Finding.problems(findings, Fate.REFUSED));

        String stem = ServerExport.stem(task.name());
        String command = "dmctl start-task " + stem + "-dm.yaml";
        Map<String, String> files = new LinkedHashMap<>();
        files.put(
                stem + "-dm.yaml",
                "# Fill in the password, and start it with: " + command + "\n" + TaskFile.write(theirs));
        writer.sources()
                .forEach((id, source) -> files.put(
                        stem + "-source-" + ServerExport.stem(id) + ".yaml",
                        "# Unless DM has a source of this id, fill in the password and add it with: dmctl operate-source create FILE\n"
                                + TaskFile.write(source)));
        return new DmExport(files, command, Finding.problems(findings, Fate.WARNING));
    }

    public String task() {
        return files.values().iterator().next();
    }
}
