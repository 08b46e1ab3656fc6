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
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            authority.map(Path::toString).orElse("tls"),
                            "It cannot be read as certificates: " + e + ".",
                            "Name a PEM file in tls-ca.")
                    .exception(e);
        }
    }

    private static TrustManager[] checking(Optional<Path> authority) throws GeneralSecurityException, IOException {
        KeyStore named = null;
        if (authority.isPresent()) {
            named = KeyStore.getInstance(KeyStore.getDefaultType());
            named.load(null, null);
            try (InputStream file = Files.newInputStream(authority.get())) {
                for (Certificate certificate :
                        CertificateFactory.getInstance("X.509").generateCertificates(file)) {
                    named.setCertificateEntry(Integer.toString(named.size()), certificate);
                }
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(named);
        return factory.getTrustManagers();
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
