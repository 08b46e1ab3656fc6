package org.crossdock.databases.contract;

import org.crossdock.databases.rig.Host;

class PostgresConnectorTest extends ConnectorContract {
    PostgresConnectorTest() {
        super(Host.POSTGRES);
    }
}
