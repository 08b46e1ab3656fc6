package org.crossdock.servers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Holds servers up for work by hand, until the process is ended. */
public final class Hold {
    private Hold() {}

    /** Each argument is a kind with optional settings, such as {@code postgres} or {@code mysql,local_infile=ON}. */
    public static void main(String[] arguments) throws InterruptedException {
        List<ThrowawayServer> servers = new ArrayList<>();
        for (String argument : arguments) {
            String[] words = argument.split(",");
            ServerKind kind = ServerKind.valueOf(words[0].toUpperCase(Locale.ROOT));
            ThrowawayServer server = kind.start(Arrays.copyOfRange(words, 1, words.length));
            servers.add(server);
            System.out.println(server.url() + "  password " + server.password());
        }
        System.out.println("Ready. End process " + ProcessHandle.current().pid() + " (Ctrl-C) to remove the servers.");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> servers.forEach(ThrowawayServer::close)));
        Thread.currentThread().join();
    }
}
