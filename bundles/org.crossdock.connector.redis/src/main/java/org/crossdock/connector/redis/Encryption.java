package org.crossdock.connector.redis;

import java.io.IOException;
import java.net.Socket;
import java.util.Optional;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.crossdock.spi.Address;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Tls;
import org.crossdock.spi.Trust;

/** TLS as an endpoint asks for it. */
record Encryption(Endpoint endpoint) {
    Socket around(Socket plain) throws IOException {
        Address address = endpoint.address();
        Tls.Mode mode = endpoint.tls().towards(address.host());
        if (mode == Tls.Mode.OFF && !address.scheme().equals(RedisConnector.ENCRYPTED)) {
            return plain;
        }
        try {

            SSLSocket socket = (SSLSocket) Trust.context(mode, endpoint.tls().authority())
                    .getSocketFactory()
                    .createSocket(plain, address.host(), plain.getPort(), true);
            if (mode == Tls.Mode.VERIFY) {
                SSLParameters parameters = socket.getSSLParameters();
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
                socket.setSSLParameters(parameters);
            }
            socket.startHandshake();
            return socket;
        } catch (IOException e) {
            throw new IOException("TLS could not be set up (" + e.getMessage() + ")", e);
        }
    }

    static Optional<String> describe(Socket socket) {
        return socket instanceof SSLSocket secure
                ? Optional.of(secure.getSession().getProtocol() + " "
                        + secure.getSession().getCipherSuite())
                : Optional.empty();
    }
}
