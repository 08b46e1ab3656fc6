package org.crossdock.connector.mongo;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoClientSettings;
import com.mongodb.MongoDriverInformation;
import com.mongodb.ServerAddress;
import com.mongodb.client.MongoClient;
import com.mongodb.client.internal.Clusters;
import com.mongodb.client.internal.MongoClientImpl;
import com.mongodb.connection.SocketSettings;
import com.mongodb.connection.SslSettings;
import com.mongodb.internal.connection.DefaultInetAddressResolver;
import com.mongodb.internal.connection.OperationContext;
import com.mongodb.internal.connection.PowerOfTwoBufferPool;
import com.mongodb.internal.connection.SocketStream;
import com.mongodb.internal.connection.StreamFactory;
import com.mongodb.internal.connection.StreamFactoryFactory;
import com.mongodb.internal.thread.AsyncClientExecutor;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import javax.net.SocketFactory;
import org.bson.ByteBuf;
import org.crossdock.spi.Watchdog;
import org.jspecify.annotations.Nullable;

/**
 * Makes clients whose sockets we know, to cut a call that is blocked and to hold back the end of a write. That takes the driver's internal
 * classes: its settings have a socket factory only for TLS, and closing a client does not end a call.
 */
final class Sockets implements StreamFactoryFactory {
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final ThreadLocal<Runnable> lastCheck = new ThreadLocal<>();

    MongoClient client(MongoClientSettings settings) {
        MongoDriverInformation driver =
                MongoDriverInformation.builder().driverName("sync").build();
        return new MongoClientImpl(
                Clusters.createCluster(settings, driver, this, AsyncClientExecutor.NO_OP),
                driver,
                settings,
                this,
                AsyncClientExecutor.NO_OP);
    }

    @Override
    public StreamFactory create(SocketSettings settings, SslSettings tls) {
        SocketFactory factory =
                tls.isEnabled() ? requireNonNull(tls.getContext()).getSocketFactory() : SocketFactory.getDefault();
        return address -> new KnownStream(address, settings, tls, factory);
    }

    @Override
    public Executor getExecutor() {
        return Runnable::run;
    }

    /** Cuts them all. A client that is not closed opens others. */
    @Override
    public void close() {
        open.forEach(Watchdog::cut);
    }

    /** Makes a call whose message is completed only if the check passes at the last moment. The server drops one that is not whole. */
    <T> T checking(Runnable check, Supplier<T> call) {
        lastCheck.set(check);
        try {
            return call.get();
        } finally {
            lastCheck.remove();
        }
    }

    private final class KnownStream extends SocketStream {
        private @Nullable Socket socket;

        KnownStream(ServerAddress address, SocketSettings settings, SslSettings tls, SocketFactory factory) {
            super(address, new DefaultInetAddressResolver(), settings, tls, factory, PowerOfTwoBufferPool.DEFAULT);
        }

        @Override
        protected Socket initializeSocket(OperationContext context) throws IOException {
            socket = super.initializeSocket(context);
            open.removeIf(Socket::isClosed);
            open.add(socket);
            return socket;
        }

        @Override
        public void write(List<ByteBuf> message, OperationContext context) throws IOException {
            Runnable check = lastCheck.get();
            if (check == null) {
                super.write(message, context);
                return;
            }
            List<ByteBuf> parts =
                    message.stream().filter(part -> part.limit() > 0).toList();
            ByteBuf last = parts.get(parts.size() - 1);
            // A message of one part is small, and the system takes it whole.
            int early = parts.size() == 1 ? 0 : last.limit() - 1;
            OutputStream out = requireNonNull(socket).getOutputStream();
            super.write(parts.subList(0, parts.size() - 1), context);
            out.write(last.array(), 0, early);
            // The check may make calls of its own.
            lastCheck.remove();
            check.run();
            out.write(last.array(), early, last.limit() - early);
            lastCheck.set(check);
        }
    }
}
