package org.crossdock.tunnel;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.sshd.client.channel.ClientChannel;
import org.apache.sshd.common.util.io.IoUtils;
import org.crossdock.spi.Address;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Tls;

/**
 * A loopback port that leads to a database through an SSH server. If the SSH connection is lost, the connections through
 * it end, and the next one logs in again.
 */
public final class Tunnel implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";

    private final Gateway gateway;
    private final ServerSocket listener;
    private final Endpoint local;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    private Tunnel(Gateway gateway, Endpoint remote, Tls tls) throws IOException {
        this.gateway = gateway;
        listener = new ServerSocket(0, 512, InetAddress.getByName(LOOPBACK));
        Address far = remote.address();
        String host = tls.mode() == Tls.Mode.VERIFY ? far.host() : LOOPBACK;
        local = new Endpoint(
                new Address(far.scheme(), far.user(), host, OptionalInt.of(listener.getLocalPort()), far.database()),
                remote.password(),
                tls);
    }

    /**
     * Logs in to the SSH server and makes sure that it reaches the database.
     *
     * @param endpoint one that names a tunnel
     * @param usualPort the database's port, where the endpoint's address has none
     */
    public static Tunnel open(Endpoint endpoint, int usualPort) {
        Tls tls = encryption(endpoint);
        Address address = endpoint.address();
        if (!address.namesOneServer()) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            address.toString(),
                            "An SSH tunnel leads to one server, and cannot follow an election.",
                            "Name only the primary in the URL, with no replicaSet and no +srv.")
                    .exception();
        }
        Gateway gateway = new Gateway(
                endpoint.tunnel().orElseThrow(), address.host(), address.port().orElse(usualPort));
        try {
            gateway.connect().close(false);
            Tunnel tunnel = new Tunnel(gateway, endpoint, tls);
            background(tunnel::accept);
            return tunnel;
        } catch (IOException e) {
            gateway.close();
            throw new Problem(
                            Problem.Code.CONNECTION,
                            address.toString(),
                            "No loopback port could be opened for the SSH tunnel: " + e.getMessage() + ".",
                            "Check this machine's limits on ports and open files.")
                    .exception(e);
        } catch (RuntimeException e) {
            gateway.close();
            throw e;
        }
    }

    /** What to connect to in place of the endpoint that was given. */
    public Endpoint endpoint() {
        return local;
    }

    @Override
    public void close() {
        IoUtils.closeQuietly(listener);
        sockets.forEach(IoUtils::closeQuietly);
        gateway.close();
    }

    /** Left to itself, a driver would take the tunnel's end for the server: it would not encrypt, or would check the wrong name. */
    private static Tls encryption(Endpoint endpoint) {
        String host = endpoint.address().host();
        Tls.Mode mode = endpoint.tls().towards(host);
        if (mode == Tls.Mode.VERIFY && !host.equals(LOOPBACK) && !host.equalsIgnoreCase("localhost")) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            endpoint.address().toString(),
                            "The certificate cannot be checked against the name " + host + " through an SSH tunnel.",
                            "Connect without the tunnel, or set tls to require and remove tls-ca if you trust the network beyond the SSH server.")
                    .exception();
        }
        return new Tls(mode, endpoint.tls().authority());
    }

    private void accept() {
        try (listener) {
            while (true) {
                Socket socket = listener.accept();
                sockets.add(socket);
                background(() -> carry(socket));
            }
        } catch (IOException closed) {
            // The tunnel has ended, and connections to it are refused from here on.
        }
    }

    private void carry(Socket socket) {
        try (socket;
                ClientChannel channel = gateway.connect()) {
            socket.setTcpNoDelay(true);
            InputStream requests = socket.getInputStream();
            background(() -> {
                pump(requests, channel.getInvertedIn());
                channel.close(false);
            });
            pump(channel.getInvertedOut(), socket.getOutputStream());
        } catch (IOException | CrossdockException lost) {
            // The driver sees its connection end, and reports that.
        } finally {
            sockets.remove(socket);
        }
    }

    private static void pump(InputStream from, OutputStream to) {
        byte[] buffer = new byte[32 << 10];
        try {
            for (int length = from.read(buffer); length >= 0; length = from.read(buffer)) {
                to.write(buffer, 0, length);
                to.flush();
            }
        } catch (IOException ended) {
            // Either side may end a connection at any time.
        }
    }

    private static void background(Runnable work) {
        Thread thread = new Thread(work, "crossdock-tunnel");
        thread.setDaemon(true);
        thread.start();
    }
}
