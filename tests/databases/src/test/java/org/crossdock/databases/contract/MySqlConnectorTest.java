package org.crossdock.databases.contract;

import org.crossdock.databases.rig.Host;

class MySqlConnectorTest extends ConnectorContract {
    MySqlConnectorTest() {
        super(Host.MYSQL);
    }
}
