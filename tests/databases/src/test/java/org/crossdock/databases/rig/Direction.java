package org.crossdock.databases.rig;

/** From where to where. The first four are the main directions. */
public enum Direction {
    MYSQL_TO_POSTGRES(Host.MYSQL, Host.POSTGRES),
    POSTGRES_TO_POSTGRES(Host.POSTGRES, Host.POSTGRES),
    MYSQL_TO_MYSQL(Host.MYSQL, Host.MYSQL_WITH_INFILE),
    POSTGRES_TO_MYSQL(Host.POSTGRES, Host.MYSQL),
    MYSQL_TO_MYSQL_WITHOUT_INFILE(Host.MYSQL_WITH_INFILE, Host.MYSQL),
    POSTGRES_TO_MYSQL_WITH_INFILE(Host.POSTGRES, Host.MYSQL_WITH_INFILE),
    MARIADB_TO_POSTGRES(Host.MARIADB, Host.POSTGRES),
    MARIADB_TO_MARIADB(Host.MARIADB, Host.MARIADB),
    POSTGRES_TO_MARIADB(Host.POSTGRES, Host.MARIADB);

    public final Host source;
    public final Host target;

    Direction(Host source, Host target) {
        this.source = source;
        this.target = target;
    }

    public boolean crosses() {
        return source.isPostgres() != target.isPostgres();
    }
}
