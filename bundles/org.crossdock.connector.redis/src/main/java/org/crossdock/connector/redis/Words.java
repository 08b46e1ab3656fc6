package org.crossdock.connector.redis;

/** Words that are sent for many keys. */
final class Words {
    static final byte[] ABSTTL = Resp.bytes("ABSTTL");
    static final byte[] MSET = Resp.bytes("MSET");
    static final byte[] RENAME = Resp.bytes("RENAME");
    static final byte[] REPLACE = Resp.bytes("REPLACE");
    static final byte[] RESTORE = Resp.bytes("RESTORE");
    static final byte[] UNLINK = Resp.bytes("UNLINK");

    private Words() {}
}
