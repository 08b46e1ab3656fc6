package org.crossdock.engine;

import java.util.List;
import org.crossdock.engine.progress.Progress;
import org.crossdock.spi.Browser;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Credentials;
import org.crossdock.task.Task;

/**
 * Runs tasks. In the workbench it is an OSGi service. A method that talks to a server blocks, and fails with a
 * {@code CrossdockException}.
 */
public interface Engine {
    /** Makes a run, without touching any server yet. */
    Run prepare(Task task, Credentials credentials, Run.Until until);

    /** The task's progress as stored in the target, whichever machine runs it. Writes nothing. */
    Progress status(Task task, Credentials credentials);

    /** What a run would do, and what would make it refuse. Writes nothing. */
    Preview preview(Task task, Credentials credentials);

    /** Forgets the task's progress and drops what it keeps on its sources. Leaves the data. */
    void reset(Task task, Credentials credentials);

    /** Has the next run empty the target of this source table and copy it again. The task must not be running. */
    void copyAgain(Task task, Credentials credentials, TableName table);

    Browser browse(Endpoint endpoint);

    /** The usual URL scheme of each connector. */
    List<String> schemes();
}
