package org.crossdock.servers;

import java.util.List;

/** The servers that can be started. Each logs its changes, ready to be a source, and skips flushing to disk. */
public enum ServerKind {
    POSTGRES("postgresql", "postgres"),
    MYSQL("mysql", ""),
    MARIADB("mysql", "");

    final String scheme;
    final String firstDatabase;

    ServerKind(String scheme, String firstDatabase) {
        this.scheme = scheme;
        this.firstDatabase = firstDatabase;
    }

    /**
     * Installs the server if need be, starts a new one and waits until it takes logins.
     *
     * @param settings server settings that override ours, such as {@code local_infile=ON}
     */
    public ThrowawayServer start(String... settings) {
        Recipe recipe = switch (this) {
            case POSTGRES -> PostgresRecipe.usual();
            case MYSQL -> MySqlRecipe.mysql();
            case MARIADB -> MySqlRecipe.mariadb();
        };
        return start(recipe, settings);
    }

    /** A PostgreSQL server on which the extension postgis can be created. */
    public static ThrowawayServer startPostgis() {
        return POSTGRES.start(PostgresRecipe.withPostgis());
    }

    private ThrowawayServer start(Recipe recipe, String... settings) {
        return LocalServer.create(name(), () -> new ThrowawayServer(this, recipe, List.of(settings)));
    }

    /** The name as an identifier in this server's SQL. */
    public String quote(String name) {
        String quote = this == POSTGRES ? "\"" : "`";
        return quote + name.replace(quote, quote + quote) + quote;
    }
}
