package org.crossdock.task.formats.write;

/** What a file asks for. Some tools state in the file what Crossdock leaves to the command. */
public enum Job {
    RUN("run"),
    RUN_AND_VERIFY("run, and then verify"),
    CHECK("check"),
    VERIFY("verify"),
    REPAIR("verify --repair");

    private final String command;

    Job(String command) {
        this.command = command;
    }

    public String command() {
        return command;
    }
}
