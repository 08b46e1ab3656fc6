package org.crossdock.spi;

import java.io.IOException;
import java.io.InputStream;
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

    private static TrustManager[] checking(Optional<Path> authority) throws GeneralSecurityException, IOException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(authority.isPresent() ? store(certificates(authority.get())) : null);
        return factory.getTrustManagers();
    }

    public static Set<Certificate> certificates(Path authority) throws GeneralSecurityException, IOException {
        try (InputStream file = Files.newInputStream(authority)) {
            return Set.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(file));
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
