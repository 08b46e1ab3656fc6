package org.crossdock.spi;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Which certificates a connection takes, for a connector whose driver is given no file of them. */
public final class Trust {
    private Trust() {}

    /** Any, unless the mode is {@code VERIFY}. Checking the host's name is left to the caller. */
    public static SSLContext context(Tls.Mode mode, Optional<Path> authority) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    null, mode == Tls.Mode.VERIFY ? checking(authority) : new TrustManager[] {new Unchecked()}, null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw unreadable(authority.map(Path::toString).orElse("tls"), e);
        }
    }

    /** Has shaken hands, and under {@code VERIFY} checked the host's name. Closing it closes the plain one. */
    public static Socket encrypt(Socket plain, Endpoint endpoint) throws IOException {
        String host = endpoint.address().host();
        Tls.Mode mode = endpoint.tls().towards(host);
        SSLSocket secure = (SSLSocket) context(mode, endpoint.tls().authority())
                .getSocketFactory()
                .createSocket(plain, host, plain.getPort(), true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm(mode == Tls.Mode.VERIFY ? "HTTPS" : "");
        secure.setSSLParameters(parameters);
        secure.startHandshake();
        return secure;
    }

    /** Empty for a plain socket. */
    public static Optional<String> encryption(Socket socket) {
        return socket instanceof SSLSocket secure
                ? Optional.of(secure.getSession().getProtocol() + ", "
                        + secure.getSession().getCipherSuite())
                : Optional.empty();
    }

    private static TrustManager[] checking(Optional<Path> authority) throws GeneralSecurityException, IOException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(authority.isPresent() ? store(certificates(authority.get())) : null);
        return factory.getTrustManagers();
    }

    public static Set<Certificate> certificates(Path authority) {
        try (InputStream file = Files.newInputStream(authority)) {
            return Set.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(file));
        } catch (IOException | GeneralSecurityException e) {
            throw unreadable(authority.toString(), e);
        }
    }

    public static KeyStore store(Set<Certificate> certificates) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        for (Certificate certificate : certificates) {
            store.setCertificateEntry("authority-" + store.size(), certificate);
        }
        return store;
    }

    public static CrossdockException unreadable(String authority, Exception cause) {
        return new Problem(
                        Problem.Code.BAD_TASK,
                        authority,
                        "It cannot be read as certificates: " + cause + ".",
                        "Name a PEM file in tls-ca.")
                .exception(cause);
    }

    private static final class Unchecked implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String method) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String method) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
