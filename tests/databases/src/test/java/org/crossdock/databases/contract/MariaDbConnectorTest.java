package org.crossdock.databases.contract;

import org.crossdock.databases.rig.Host;

class MariaDbConnectorTest extends ConnectorContract {
    MariaDbConnectorTest() {
        super(Host.MARIADB);
    }
}
