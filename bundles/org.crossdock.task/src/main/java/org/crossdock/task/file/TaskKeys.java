package org.crossdock.task.file;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.spi.Tls;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.Mode;
import org.crossdock.task.RetryOptions;
import org.crossdock.task.StreamOptions;
import org.crossdock.task.file.Key.Choice;
import org.crossdock.task.file.Key.Flag;
import org.crossdock.task.file.Key.Items;
import org.crossdock.task.file.Key.Kind;
import org.crossdock.task.file.Key.Section;
import org.crossdock.task.file.Key.Text;
import org.crossdock.task.file.Key.Whole;

/** Every key of the task file: the one source for validation, defaults, completion and forms. */
public final class TaskKeys {
    static final String VERSION = "1";
    static final List<String> CHUNK_SIZES = List.of("chunk-rows", "chunk-mb", "chunks");

    private static final Section SSH = section(
            required("host", Text.HOST, "The SSH server's name or address."),
            optional("port", new Whole(1, 65535), "22", "The SSH server's port."),
            required("user", Text.PLAIN, "The user on the SSH server."),
            optional("key", Text.FILE, "A private key file. Without one, the login is by password."),
            optional(
                    "password",
                    Text.PASSWORD,
                    "The key's passphrase, or else the login's password: ${env:NAME} or ${file:PATH}."),
            optional("known-hosts", Text.FILE, "The file of host keys to trust. Without one, ~/.ssh/known_hosts."));

    private static final List<Key> SERVER = List.of(
            required("url", Text.URL, "The server, as mysql://USER@HOST:PORT or postgresql://USER@HOST:PORT/DATABASE."),
            optional("password", Text.PASSWORD, "Where the password is: ${env:NAME} or ${file:PATH}."),
            optional(
                    "tls",
                    choice(Tls.Mode.values()),
                    word(Tls.DEFAULT.mode()),
                    "Encryption: auto encrypts except on loopback, off never, require always, and verify also checks the certificate and host name."),
            optional("tls-ca", Text.FILE, "A PEM file of the certificates to trust. Naming one turns verification on."),
            optional("ssh", SSH, "An SSH tunnel to the server. The URL's host is then as the SSH server sees it."));

    private static final Section START = section(
            optional("binlog", Text.PLAIN, "A place between two transactions of the binary log, as FILE:OFFSET."),
            optional("gtids", Text.PLAIN, "The GTIDs of the transactions that the target has already."),
            optional(
                    "timestamp",
                    Text.PLAIN,
                    "The time in a MongoDB oplog after which to begin: SECONDS, SECONDS:ORDINAL or one 64-bit number."),
            optional("resume-token", Text.PLAIN, "The resume token of a MongoDB change stream, or its _data."),
            optional("slot", Text.PLAIN, "A PostgreSQL replication slot that holds the log from the start."),
            optional("publication", Text.PLAIN, "A publication that has held the tables since before the start."),
            optional("lsn", Text.PLAIN, "Where in the slot's log to begin. Without one, where the slot stands."),
            optional(
                    "optional",
                    new Flag(),
                    "false",
                    "Begins now if the slot does not exist, where that is otherwise refused."));

    private static final Section SCAN = section(
            required("table", Text.PATTERN, "The source tables that this rule is for."),
            optional(
                    "where",
                    Text.PLAIN,
                    "Copies only the rows that meet this condition, in the source's SQL. The stream still brings every change."),
            optional("scan-column", Text.PLAIN, "An indexed column to cut chunks on, in place of the key."));

    private static final Whole AMOUNT = new Whole(1, 1_000_000_000);

    private static final Section COPY = section(
            optional(
                    "workers",
                    new Whole(1, 256),
                    String.valueOf(CopyOptions.DEFAULT.workers()),
                    "How many chunks are copied at once."),
            optional(
                    "content",
                    choice(CopyOptions.Content.values()),
                    word(CopyOptions.DEFAULT.content()),
                    "What to copy: all, only the schema (in mode full), or only the data into tables that exist."),
            optional(
                    "existing",
                    choice(CopyOptions.Existing.values()),
                    word(CopyOptions.DEFAULT.existing()),
                    "A target table that holds rows: refuse it, truncate it, append to it, or upsert by key."),
            optional(
                    "existing-indexes",
                    choice(CopyOptions.ExistingIndexes.values()),
                    word(CopyOptions.DEFAULT.existingIndexes()),
                    "The plain indexes of a target table that exists: keep them, refuse the table, or drop them and rebuild them after the load."),
            optional(
                    "chunk-rows",
                    AMOUNT,
                    "The rows in a chunk. Without this, chunk-mb or chunks, chosen from each table's size."),
            optional("chunk-mb", new Whole(1, 1_000_000), "The size of a chunk, in megabytes."),
            optional("chunks", new Whole(1, 100_000), "About how many chunks each table is cut into."),
            optional(
                    "batch-kb",
                    new Whole(1, 65_536),
                    String.valueOf(CopyOptions.DEFAULT.batchKilobytes()),
                    "The kilobytes of rows that a worker reads before it writes them."),
            optional("rows-per-second", AMOUNT, "The most rows or changes moved each second."),
            optional("kb-per-second", AMOUNT, "The most kilobytes moved each second."),
            optional("batches-per-second", AMOUNT, "The most batches written each second."),
            optional(
                    "bulk",
                    new Flag(),
                    "true",
                    "Loads by COPY or LOAD DATA. Off, plain INSERTs are used, which any proxy or compatible server takes."),
            optional("require-read-only", new Flag(), "false", "Refuses a source that takes writes."),
            optional(
                    "keyless-row-limit",
                    new Whole(0, Long.MAX_VALUE),
                    "Refuses a table with no key that has more rows than this, by the server's estimate."),
            optional("tables", new Items(SCAN), "How some tables are read. The first rule that matches decides."));

    private static final Section KEYS = section(
            optional(
                    "include",
                    new Items(Text.PLAIN),
                    "Patterns as for SCAN, such as user:*. Only the keys that match one are moved."),
            optional("exclude", new Items(Text.PLAIN), "Patterns of the keys to leave out, whatever include says."),
            optional(
                    "ignore-commands",
                    new Items(Text.PLAIN),
                    "Commands that the stream leaves out, such as flushall."));

    private static final Section RETRY = section(
            optional(
                    "attempts",
                    new Whole(1, 1_000_000),
                    "How many attempts may fail in a row. Without it, an outage is waited out however long it lasts."),
            optional(
                    "longest-delay",
                    new Whole(1, 3600),
                    String.valueOf(RetryOptions.DEFAULT.longestDelay().toSeconds()),
                    "The delay between attempts doubles up to this many seconds."),
            optional(
                    "timeout",
                    new Whole(1, 1_000_000),
                    "The seconds that a server may stay silent over one statement, an index build too. Without it, no limit."),
            optional(
                    "lease",
                    new Whole(3, 3600),
                    String.valueOf(RetryOptions.DEFAULT.lease().toSeconds()),
                    "The seconds for which a runner may stay silent before another may take the task over."),
            optional(
                    "stall",
                    new Whole(1, 3600),
                    String.valueOf(RetryOptions.DEFAULT.stall().toSeconds()),
                    "The seconds for which a connection may stand still, while the server does not work for it, before that counts as an outage."));

    private static final Whole SECONDS = new Whole(1, 3600);

    private static final Section HEARTBEAT = section(
            required("interval", SECONDS, "The seconds between beats."),
            optional(
                    "annotation",
                    Text.PLAIN,
                    "A comment to put before each statement, such as a proxy's routing hint."),
            optional(
                    "server",
                    new Section(SERVER),
                    "Where to write it, if not on the source: the source's primary, or a proxy."));

    private static final Section STREAM = section(
            optional(
                    "schema-changes",
                    choice(StreamOptions.SchemaPolicy.values()),
                    word(StreamOptions.DEFAULT.schemaChanges()),
                    "When the source's schema changes: apply the change to the target, ignore it, or stop for a decision. With two-way, stop unless set."),
            optional(
                    "shard-mode",
                    choice(StreamOptions.ShardMode.values()),
                    word(StreamOptions.DEFAULT.shardMode()),
                    "When one shard of a merged table changes its schema: pessimistic waits until all have, and optimistic lets rows flow meanwhile."),
            optional(
                    "writers",
                    new Whole(1, StreamOptions.MOST_WRITERS),
                    String.valueOf(StreamOptions.DEFAULT.writers()),
                    "How many connections may share a large batch of changes."),
            optional(
                    "transactional",
                    new Flag(),
                    "false",
                    "Writes each batch in one transaction, so that the target is always a state that the source had."),
            optional(
                    "batch-rows",
                    AMOUNT,
                    String.valueOf(StreamOptions.DEFAULT.batchRows()),
                    "A batch ends at the source's first commit past this many changes."),
            optional(
                    "buffer-mb",
                    new Whole(1, 1_000_000),
                    "The memory for changes that are read and not yet committed. Without this, a quarter of the heap, up to 512."),
            optional(
                    "checkpoint-interval",
                    SECONDS,
                    String.valueOf(StreamOptions.DEFAULT.checkpointInterval().toSeconds()),
                    "The seconds between stores of the lag and of an idle position. A batch always stores its own."),
            optional(
                    "two-way",
                    new Flag(),
                    "false",
                    "Another task streams these tables the other way, and neither echoes the other's writes. Set it in both."),
            optional(
                    "past-fence",
                    new Flag(),
                    "false",
                    "Writes to a target that a cutover has made read-only. A cutover sets it in its reverse task."),
            optional(
                    "check",
                    new Flag(),
                    "false",
                    "Reads back what the stream writes, in the background, and reports the rows that differ."),
            optional(
                    "heartbeat",
                    HEARTBEAT,
                    "A row that is written on the source again and again, to keep its log moving and show a replica's own lag."));

    private static final Section SOURCE = joined(List.of(
            List.of(required("id", Text.NAME, "The name under which this source's progress is stored, such as main.")),
            SERVER,
            List.of(
                    optional(
                            "replica",
                            new Section(SERVER),
                            "A replica of the source for the copy to read, once it has caught up. Changes still come from the source."),
                    optional(
                            "start",
                            START,
                            "In mode incremental, where the stream begins while no progress is stored. Without one, now.")),
            RuleKeys.ALL,
            List.of(
                    optional(
                            "copy",
                            some(COPY, "workers", "existing", "chunk-rows", "chunk-mb", "chunks", "tables"),
                            "How this source is copied, where not as the task says."),
                    optional(
                            "stream",
                            some(STREAM, "writers", "batch-rows", "buffer-mb"),
                            "How this source is streamed, where not as the task says."))));

    /** The keys at the top of the file, in their usual order. */
    public static final Section ROOT = joined(List.of(
            List.of(
                    required("version", new Choice(List.of(VERSION)), "The version of the file's format, which is 1."),
                    required(
                            "name",
                            Text.NAME,
                            "The name under which the task's progress is stored, of at most 64 characters."),
                    optional(
                            "mode",
                            choice(Mode.values()),
                            word(Mode.ALL),
                            "What to do: full copies, incremental streams changes, all does both, and verify can only be verified, never run. Between Hive metastores it is full."),
                    optional("check-only", new Flag(), "false", "Lets the task be checked, and refuses to run it."),
                    optional("ignore-case", new Flag(), "false", "Patterns match names in either case."),
                    optional(
                            "allow-unmatched",
                            new Flag(),
                            "false",
                            "Lets a pattern or a rule match no table, which is otherwise taken for a typing error."),
                    optional(
                            "conditions-zone",
                            Text.PLAIN,
                            "The time zone that the conditions were written for, or source or target. Unless it is UTC, those that depend on it are refused."),
                    required("sources", new Items(SOURCE), "The servers to read from, each with an id and a url."),
                    required("target", new Section(SERVER), "The server to write to, with its url.")),
            RuleKeys.ALL,
            List.of(
                    optional("keys", KEYS, "Which keys and commands of Redis are moved."),
                    optional("hive", HiveKeys.ALL, "How the tables of Hive are replicated."),
                    optional("copy", COPY, "How tables are copied."),
                    optional("stream", STREAM, "How changes are streamed."),
                    optional("retry", RETRY, "How an outage is waited out."))));

    private TaskKeys() {}

    /** The key at a path, whose list indexes are ignored and may be left out. */
    public static Optional<Key> find(KeyPath path) {
        Optional<Key> found = Optional.of(new Key("", ROOT, true, Optional.empty(), "A migration task."));
        for (KeyPath.Step step : path.steps()) {
            if (step instanceof KeyPath.Name next) {
                found = found.flatMap(key -> new Section(key.children()).key(next.name()));
            }
        }
        return found;
    }

    /** The keys that may stand under a path. */
    public static List<Key> under(KeyPath path) {
        return find(path).map(Key::children).orElse(List.of());
    }

    /** How the file spells a constant. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static Choice choice(Enum<?>[] constants) {
        return new Choice(Stream.of(constants).map(TaskKeys::word).toList());
    }

    static Section joined(List<List<Key>> parts) {
        return new Section(parts.stream().flatMap(List::stream).toList());
    }

    /** Keys that default to those of the task. */
    private static Section some(Section whole, String... names) {
        return new Section(Stream.of(names)
                .map(name -> whole.key(name).orElseThrow())
                .map(key -> optional(key.name(), key.kind(), key.help()))
                .toList());
    }

    static Section section(Key... keys) {
        return new Section(List.of(keys));
    }

    static Key required(String name, Kind kind, String help) {
        return new Key(name, kind, true, Optional.empty(), help);
    }

    static Key optional(String name, Kind kind, String help) {
        return new Key(name, kind, false, Optional.empty(), help);
    }

    static Key optional(String name, Kind kind, String fallback, String help) {
        return new Key(name, kind, false, Optional.of(fallback), help);
    }
}
