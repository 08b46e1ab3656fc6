package org.crossdock.task;

import org.jspecify.annotations.Nullable;

/** A kind of change on the source, or a group of kinds. */
public enum EventKind {
    DML(null),
    INSERT(DML),
    UPDATE(DML),
    DELETE(DML),
    DDL(null),
    TRUNCATE_TABLE(DDL),
    CREATE_TABLE(DDL),
    DROP_TABLE(DDL),
    RENAME_TABLE(DDL),
    CREATE_INDEX(DDL),
    DROP_INDEX(DDL),
    ALTER_TABLE(DDL),
    ADD_COLUMN(ALTER_TABLE),
    DROP_COLUMN(ALTER_TABLE),
    RENAME_COLUMN(ALTER_TABLE),
    MODIFY_COLUMN(ALTER_TABLE);

    private final @Nullable EventKind group;

    EventKind(@Nullable EventKind group) {
        this.group = group;
    }

    /** Whether it is the other, or in that group. */
    public boolean is(EventKind other) {
        return this == other || group != null && group.is(other);
    }

    /** Whether the task can stand still before it for a decision. */
    public boolean canBeHeld() {
        return is(DDL) && this != TRUNCATE_TABLE && this != CREATE_TABLE;
    }
}
