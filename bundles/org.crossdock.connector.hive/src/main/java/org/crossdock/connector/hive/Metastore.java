package org.crossdock.connector.hive;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransportException;
import org.crossdock.spi.Address;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Tls;
import org.crossdock.spi.Trust;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.Watchdog;
import org.crossdock.spi.files.Definitions;
import org.crossdock.spi.schema.TableName;

/** One connection to a metastore, on which threads take turns. It uses only calls that Hive has had since 2.3. */
final class Metastore implements AutoCloseable {
    /** Without them the server hides some transactional tables, which are to be refused by name. */
    static final ClientCapabilities CAPABILITIES = new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES));

    /** Keeps the server from listing the files of each partition that is written. */
    static final EnvironmentContext AS_GIVEN = new EnvironmentContext(Map.of(Parameters.KEEP_STATISTICS, "true"));

    private static final int LOGIN_MILLIS = 15_000;
    private static final int LONGEST_ANSWER = 1 << 30;
    private static final int LONGEST_MESSAGE = 500;

    /** A metastore does not tell whether it works for a call, so one that takes new connections gets this many times the patience. */
    private static final int FORBEARANCE = 10;

    private final Endpoint endpoint;
    private final Socket plain = new Socket();
    private final Socket socket;
    private final ThriftHiveMetastore.Client client;
    private volatile Duration patience = Tuning.DEFAULT.stall();

    interface Call<T> {
        T on(ThriftHiveMetastore.Client client) throws TException;
    }

    interface Order {
        void on(ThriftHiveMetastore.Client client) throws TException;
    }

    Metastore(Endpoint endpoint) {
        this.endpoint = endpoint;
        Address address = endpoint.address();
        if (!address.database().isEmpty()) {
            throw problem(
                            Problem.Code.BAD_TASK,
                            "The URL of a metastore has no path.",
                            "Write it as thrift://HOST:PORT, and name databases under tables.")
                    .exception();
        }
        boolean encrypted = endpoint.tls().towards(address.host()) != Tls.Mode.OFF;
        try {
            plain.connect(
                    new InetSocketAddress(address.host(), address.port().orElse(HiveConnector.USUAL_PORT)),
                    LOGIN_MILLIS);
            plain.setTcpNoDelay(true);
            plain.setKeepAlive(true);
            plain.setSoTimeout(LOGIN_MILLIS);
        } catch (IOException e) {
            close();
            throw problem(
                            Problem.Code.CONNECTION,
                            "The metastore cannot be reached (" + e + ").",
                            "Check its host and port, and that it is running.")
                    .exception(e);
        }
        try {
            socket = encrypted ? Trust.encrypt(plain, endpoint) : plain;
            client = new ThriftHiveMetastore.Client(new TBinaryProtocol(
                    new TIOStreamTransport(
                            TConfiguration.custom()
                                    .setMaxMessageSize(LONGEST_ANSWER)
                                    .build(),
                            new BufferedInputStream(socket.getInputStream()),
                            new BufferedOutputStream(socket.getOutputStream())),
                    true,
                    true));
            // The server then makes a table's folder as this user.
            client.set_ugi(address.login(), List.of());
            plain.setSoTimeout(0);
        } catch (IOException | TException e) {
            close();
            throw problem(
                            Problem.Code.CONNECTION,
                            "The server does not answer as a metastore" + (encrypted ? " with TLS" : "") + " (" + e
                                    + ").",
                            (encrypted
                                            ? "Set tls to off if it takes only plain connections, or else check tls-ca. "
                                            : "Set tls to require if it uses TLS. ")
                                    + "Crossdock has no login by Kerberos or SASL.")
                    .exception(e);
        } catch (CrossdockException e) {
            close();
            throw e;
        }
    }

    Endpoint endpoint() {
        return endpoint;
    }

    Optional<String> encryption() {
        return Trust.encryption(socket);
    }

    /** Zero for no limit. */
    void setTimeout(Duration timeout) {
        try {
            plain.setSoTimeout(Math.toIntExact(timeout.toMillis()));
        } catch (SocketException e) {
            throw lost(e);
        }
    }

    /** How long a call may stand still before it is doubted. */
    void setPatience(Duration stall) {
        patience = stall;
    }

    /** @param subject what a refusal is about */
    synchronized <T> T ask(Object subject, Call<T> call) {
        Wait wait = new Wait();
        Watchdog.Watch watch = Watchdog.over(wait);
        try (watch) {
            return call.on(client);
        } catch (TTransportException | TProtocolException e) {
            // An answer that comes late would be taken for the next call's.
            close();
            throw wait.isCut
                    ? stalled(patience.multipliedBy(wait.silences.get())).exception(e)
                    : lost(e);
        } catch (TException e) {
            String said = String.valueOf(e.getMessage())
                    .strip()
                    .replaceAll("(?s)\\R\\s+at .*", "")
                    .replaceAll("\\s+", " ")
                    .replaceFirst("\\.$", "");
            boolean old = e instanceof TApplicationException refusal
                    && refusal.getType() == TApplicationException.UNKNOWN_METHOD;
            throw new Problem(
                            Problem.Code.SERVER,
                            subject.toString(),
                            "The metastore " + endpoint.address() + " answered: "
                                    + said.substring(0, Math.min(said.length(), LONGEST_MESSAGE)) + ".",
                            old
                                    ? "Use a metastore of Hive 2.3 to 4.0."
                                    : said.contains("types incompatible")
                                            ? "Set the table's mode to full-overwrite for one run."
                                            : "Mend that, and run the task again. The metastore's log may say more.")
                    .exception(e);
        }
    }

    void tell(Object subject, Order order) {
        ask(subject, open -> {
            order.on(open);
            return true;
        });
    }

    /** Empty if the server has no such object. */
    <T> Optional<T> find(Object subject, Call<T> call) {
        return ask(subject, open -> {
            try {
                return Optional.of(call.on(open));
            } catch (NoSuchObjectException e) {
                return Optional.empty();
            }
        });
    }

    Optional<Table> table(TableName name) {
        GetTableRequest request = new GetTableRequest(name.namespace(), name.name());
        request.setCapabilities(CAPABILITIES);
        return find(name, open -> open.get_table_req(request).getTable());
    }

    /** Leaves their files. They need not exist. */
    void dropPartitions(TableName table, List<String> names) {
        Definitions.batches(names).forEach(batch -> {
            DropPartitionsRequest request =
                    new DropPartitionsRequest(table.namespace(), table.name(), RequestPartsSpec.names(batch));
            request.setDeleteData(false);
            request.setIfExists(true);
            request.setNeedResult(false);
            tell(table, open -> open.drop_partitions_req(request));
        });
    }

    private CrossdockException lost(Exception e) {
        return problem(
                        Problem.Code.CONNECTION,
                        "The connection to the metastore was lost (" + e.getMessage() + ").",
                        "Run the task again once it is back.")
                .exception(e);
    }

    private Problem stalled(Duration silence) {
        return problem(
                Problem.Code.CONNECTION,
                "The metastore did not answer a call in " + silence.toSeconds() + " s.",
                "Look at the network, and at any firewall or proxy on the way. If it is only slow, raise retry.stall.");
    }

    private Problem problem(Problem.Code code, String cause, String remedy) {
        return new Problem(code, endpoint.address().toString(), cause, remedy);
    }

    @Override
    public void close() {
        try {
            plain.close();
        } catch (IOException e) {
            // Nothing more is sent or awaited on it.
        }
    }

    /** For the answer to one call. */
    private final class Wait implements Watchdog.Line {
        private final AtomicInteger silences = new AtomicInteger();
        private volatile boolean isCut;

        @Override
        public Duration patience() {
            return patience;
        }

        @Override
        public boolean isServerAtWork() {
            if (silences.incrementAndGet() >= FORBEARANCE) {
                return false;
            }
            try {
                new Metastore(endpoint).close();
                return true;
            } catch (CrossdockException unreachable) {
                return false;
            }
        }

        @Override
        public void cut() {
            isCut = true;
            Watchdog.cut(plain);
        }
    }
}
