package org.crossdock.servers;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** Holds servers up for work by hand, until the process is ended. */
public final class Hold {
    private Hold() {}

    /** Each argument is a kind with optional settings, such as {@code postgres} or {@code mysql,local_infile=ON}. */
    public static void main(String[] arguments) throws InterruptedException {
        try {
            Stream.of(arguments).map(argument -> argument.split(",", -1)).forEach(Hold::start);
        } catch (SetupException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
        System.out.println("Ready. End process " + ProcessHandle.current().pid() + " (Ctrl-C) to remove the servers.");
        Thread.currentThread().join();
    }

    private static void start(String[] words) {
        String kind = words[0].toUpperCase(Locale.ROOT);
        String[] settings = Arrays.copyOfRange(words, 1, words.length);
        switch (kind) {
            case "POSTGRES", "MYSQL", "MARIADB" -> {
                ThrowawayServer server = ServerKind.valueOf(kind).start(settings);
                hold(server.url(), server.password(), server::close);
            }
            case "MONGODB" -> {
                ThrowawayMongo server = ThrowawayMongo.replicaSet(settings);
                hold(server.url(), server.password(), server::close);
            }
            case "REDIS" -> {
                RedisServer server = RedisServer.start(
                        "8",
                        Stream.of(settings).map(line -> line.replace('=', ' ')).toArray(String[]::new));
                hold(server.url(), server.password(), server::close);
            }
            default ->
                throw new SetupException(
                        "There is no server called " + words[0] + ". Give postgres, mysql, mariadb, mongodb or redis.");
        }
    }

    private static void hold(String url, String password, Runnable closing) {
        Runtime.getRuntime().addShutdownHook(new Thread(closing));
        System.out.println(url + "  password " + password);
    }
}
