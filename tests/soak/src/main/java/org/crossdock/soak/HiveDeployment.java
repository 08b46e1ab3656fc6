package org.crossdock.soak;

import org.crossdock.servers.hive.ThrowawayMetastore;

record HiveDeployment(ThrowawayMetastore server) implements Deployment {
    static HiveDeployment start() {
        return new HiveDeployment(ThrowawayMetastore.start(ThrowawayMetastore.SWITCHABLE));
    }

    /** A metastore asks for none, and one that is given must not be printed either. */
    @Override
    public String password() {
        return "never-asked-for";
    }

    @Override
    public void crashAndRecover() {
        server.crash();
        server.start();
    }

    @Override
    public void refuseWrites(boolean refuse) {
        server.refuseWrites(refuse);
    }

    @Override
    public void close() {
        server.close();
    }
}
