package org.crossdock.ui.runs;

import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Tone;

/** How a task stands in this workbench. */
public enum Status {
    IDLE("Not running", Icon.TASK, Tone.MUTED),
    STARTING("Starting", Icon.RUN, Tone.ACCENT),
    RUNNING("Running", Icon.RUN, Tone.GOOD),
    PAUSED("Paused", Icon.PAUSE, Tone.WARNING),
    STOPPING("Stopping", Icon.STOP, Tone.WARNING),
    STOPPED("Stopped", Icon.STOPPED, Tone.MUTED),
    /** The workbench was closed or killed while the task ran. */
    INTERRUPTED("Interrupted", Icon.WARNING, Tone.WARNING),
    FINISHED("Finished", Icon.OK, Tone.GOOD),
    REFUSED("Refused", Icon.ERROR, Tone.DANGER),
    FAILED("Failed", Icon.ERROR, Tone.DANGER),
    ELSEWHERE("Running elsewhere", Icon.MONITOR, Tone.ACCENT);

    private final String text;
    private final Icon icon;
    private final Tone tone;

    Status(String text, Icon icon, Tone tone) {
        this.text = text;
        this.icon = icon;
        this.tone = tone;
    }

    public String text() {
        return text;
    }

    public Icon icon() {
        return icon;
    }

    public Tone tone() {
        return tone;
    }

    /** Whether a job of this workbench holds the task. */
    public boolean isActive() {
        return this == STARTING || this == RUNNING || this == PAUSED || this == STOPPING;
    }
}
