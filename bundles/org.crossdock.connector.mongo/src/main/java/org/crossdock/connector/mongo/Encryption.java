package org.crossdock.connector.mongo;

import com.mongodb.connection.SslSettings;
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
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Tls;

/** Sets the driver up for a task's TLS. */
final class Encryption {
    private Encryption() {}

    static void configure(Endpoint endpoint, SslSettings.Builder settings) {
        Tls.Mode mode = endpoint.tls().towards(endpoint.address().host());
        settings.enabled(mode != Tls.Mode.OFF).invalidHostNameAllowed(mode != Tls.Mode.VERIFY);
        Optional<Path> authority = endpoint.tls().authority();
        try {
            if (mode == Tls.Mode.REQUIRE) {
                settings.context(trusting(new Unchecked()));
            } else if (mode == Tls.Mode.VERIFY && authority.isPresent()) {
                settings.context(trusting(managers(authority.get())));
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            authority.map(Path::toString).orElse("tls"),
                            "It cannot be read as certificates: " + e + ".",
                            "Name a PEM file in tls-ca.")
                    .exception(e);
        }
    }

    private static TrustManager[] managers(Path authority) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        try (InputStream in = Files.newInputStream(authority)) {
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry(Integer.toString(store.size()), certificate);
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static SSLContext trusting(TrustManager... managers) throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, managers, null);
        return context;
    }

    /** For the mode require, which encrypts and checks no certificate. */
    private static final class Unchecked implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
