package org.crossdock.servers;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Folders under {@code ~/.cache/crossdock} that are made once, whichever process asks first. */
public final class Cache {
    private static final Path ROOT = Path.of(System.getProperty("user.home"), ".cache", "crossdock");
    private static final Path FOR_ALL = Path.of("/var/cache/crossdock");

    private Cache() {}

    interface Maker {
        void make(Path folder) throws IOException;
    }

    /** A conda-forge environment that holds the packages. */
    public static Path conda(String name, String... packages) {
        return folder(name, folder -> install(name, folder, packages));
    }

    /** One that every user can read, for a server that will not run as root. Root's own cache is closed to others. */
    static Path condaForAll(String name, String... packages) {
        return folder(Programs.AS_ROOT ? FOR_ALL : ROOT, name, folder -> install(name, folder, packages));
    }

    private static void install(String name, Path folder, String... packages) {
        String micromamba =
                Programs.require("micromamba", "install it, so that " + name + " can be fetched from conda-forge");
        System.err.println("Installing " + name + " from conda-forge into " + folder);
        var command =
                new ProcessBuilder(micromamba, "create", "-q", "-y", "-p", folder.toString(), "-c", "conda-forge");
        command.command().addAll(List.of(packages));
        Programs.run(command);
    }

    static Path folder(String name, Maker maker) {
        return folder(ROOT, name, maker);
    }

    /** Made in place, since a conda environment cannot be moved; a marker tells a whole folder from an interrupted one. */
    private static synchronized Path folder(Path root, String name, Maker maker) {
        Path folder = root.resolve(name);
        Path ready = root.resolve(name + ".ready");
        try {
            Files.createDirectories(root);
            try (var lock = FileChannel.open(
                    root.resolve(name + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                lock.lock();
                if (Files.notExists(ready) || Files.notExists(folder)) {
                    Programs.run("rm", "-rf", ready.toString(), folder.toString());
                    maker.make(folder);
                    Files.createFile(ready);
                }
            }
            return folder;
        } catch (IOException e) {
            throw new SetupException(folder + " could not be made: " + e, e);
        }
    }
}
