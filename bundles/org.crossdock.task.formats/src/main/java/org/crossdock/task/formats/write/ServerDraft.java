package org.crossdock.task.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.spi.Address;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Secret;
import org.crossdock.spi.Tls;
import org.crossdock.task.file.Urls;
import org.crossdock.task.file.Values;
import org.crossdock.task.formats.read.Setting;

/** One server of the task. Its password stays in memory, and the task names a variable in its place. */
public final class ServerDraft {
    private static final Pattern URL =
            Pattern.compile("(?s)([\\w+]+)://(?:([^:@/]*+)(?::(.*))?@)?([^@?]*+)(?:\\?([^@]*+))?");

    private final Options owner;
    private final String prefix;
    private final String variable;
    private Optional<Address> address = Optional.empty();
    private Optional<Secret> secret = Optional.empty();
    private boolean direct;

    ServerDraft(Options owner, String prefix, String variable) {
        this.owner = owner;
        this.prefix = prefix;
        this.variable = variable;
        owner.set(prefix + "url", "");
    }

    public void locate(String scheme, Setting host, Setting port, int usualPort, Setting user) {
        String name = host.text().orElse("localhost");
        long number = port.count(usualPort);
        if (number > 65_535) {
            port.refuse("It is not a number from 1 to 65535.", "Correct it.");
        }
        Options.tell(prefix + "url", port, user);
        take(
                new Address(
                                scheme,
                                user.text().orElse(""),
                                name.matches("[\\p{XDigit}:]*::[\\p{XDigit}:]*") ? "[" + name + "]" : name,
                                OptionalInt.of((int) Math.min(number, 65_535)),
                                "")
                        .toString(),
                host);
    }

    /** A URL that may hold a password and parameters. No message repeats it. */
    public void locate(String url, Setting origin) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            origin.refuse("It is not a URL.", "Write it as SCHEME://USER:PASSWORD@HOST:PORT.");
            return;
        }
        String scheme = parts.group(1).equalsIgnoreCase("postgres") ? "postgresql" : parts.group(1);
        take(scheme + "://" + (parts.group(2) == null ? "" : parts.group(2) + "@") + parts.group(4), origin);
        if (parts.group(3) != null) {
            // As in the tools' own URL libraries, a percent sign that starts no escape is itself.
            password(
                    URLDecoder.decode(
                            parts.group(3)
                                    .replaceAll("%(?!\\p{XDigit}{2})", "%25")
                                    .replace("+", "%2B"),
                            UTF_8),
                    origin);
        }
        Stream.ofNullable(parts.group(5))
                .flatMap(query -> Stream.of(query.split("&")))
                .filter(pair -> !pair.isEmpty())
                .forEach(pair -> parameter(pair.split("=", 2), origin));
    }

    private void parameter(String[] pair, Setting origin) {
        String name = pair[0].toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
        String value = pair[pair.length - 1];
        switch (name) {
            case "sslmode" -> encrypt(value, origin);
            case "sslca", "sslrootcert" -> trust(value, origin);
            case "authsource" -> logInTo(value, origin);
            case "tls", "ssl" -> encrypt(value.equals("false") ? "disable" : "verify_full", origin);
            case "tlscafile" -> trust(value, origin);
            case "replicaset" -> nameSet(direct ? "" : value, origin);
            case "directconnection" -> {
                if (value.equalsIgnoreCase("true")) {
                    connectDirectly(origin);
                }
            }
            case "appname",
                    "retrywrites",
                    "w",
                    "options[statementtimeout]",
                    "applicationname",
                    "charset",
                    "connecttimeout" -> origin.became("its parameter " + pair[0] + " has no effect");
            default ->
                origin.refuse(
                        "Crossdock has no key for the URL's parameter"
                                + (pair.length == 2 && pair[0].matches("[\\w\\[\\]-]{1,40}") ? " " + pair[0] : "s")
                                + ".",
                        "Remove it if the task can do without it.");
        }
    }

    private void take(String url, Setting origin) {
        try {
            address = Optional.of(Urls.parse(url));
            owner.set(prefix + "url", address.get());
            origin.became(prefix + "url");
        } catch (CrossdockException e) {
            origin.refuse(
                    "It does not name one host and port.",
                    "Give one name or address. Crossdock connects by TCP alone.");
        }
    }

    public void user(Setting user) {
        user.text()
                .ifPresent(name -> address.ifPresent(known -> take(
                        new Address(known.scheme(), name, known.host(), known.port(), known.database(), known.members())
                                .toString(),
                        user)));
    }

    /** For MongoDB, whose URL names the database that holds the user. */
    public void logInTo(String database, Setting origin) {
        address.ifPresent(known -> take(
                new Address(known.scheme(), known.user(), known.host(), known.port(), database, known.members())
                        .toString(),
                origin));
    }

    /** For MongoDB: the server that is named is used, whichever is the primary. */
    public void connectDirectly(Setting origin) {
        direct = true;
        nameSet("", origin);
    }

    private void nameSet(String name, Setting origin) {
        address.ifPresent(known -> take(
                known.with(new Address.Members(known.members().others(), name)).toString(), origin));
    }

    public void password(Setting password) {
        password(password.exactText(), password);
    }

    public void password(String text, Setting origin) {
        if (!text.isEmpty()) {
            secret = Optional.of(new Secret(text));
            expectPassword();
            origin.became(prefix + "password");
        }
    }

    /** There is one, but it is not known. */
    public void expectPassword() {
        owner.set(prefix + "password", "${env:" + variable + "}");
    }

    /** By the words of MySQL's and PostgreSQL's clients. */
    public void encrypt(String mode, Setting origin) {
        switch (mode.toLowerCase(Locale.ROOT).replace('-', '_')) {
            case "disable", "disabled" -> owner.set(prefix + "tls", Tls.Mode.OFF, origin);
            case "allow", "prefer", "preferred" -> owner.set(prefix + "tls", Tls.Mode.AUTO, origin);
            case "require", "required" -> owner.set(prefix + "tls", Tls.Mode.REQUIRE, origin);
            case "verify_ca", "verify_full", "verify_identity" -> owner.set(prefix + "tls", Tls.Mode.VERIFY, origin);
            default -> origin.refuse("Its SSL mode is unknown.", "Use disable, require, verify_ca or verify_full.");
        }
    }

    /** A relative path starts from the file that gives it. */
    public void trust(String path, Setting origin) {
        origin.as(any -> Values.file(path, origin.file()))
                .ifPresent(file -> owner.set(prefix + "tls-ca", file.normalize(), origin));
    }

    public Optional<Address> address() {
        return address;
    }

    public String variable() {
        return variable;
    }

    public Optional<Secret> secret() {
        return secret;
    }
}
