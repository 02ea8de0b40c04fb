package dev.sluice.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A new key and its self-signed certificate, from the JDK's keytool. */
public final class SelfSigned {
    public static final String PASSWORD = "store-password";

    private final Path directory = Scratch.directory("certificate");

    /** @param names in keytool's terms, such as {@code dns:localhost} */
    public SelfSigned(String names) throws IOException {
        keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "san=" + names);
        keytool("-exportcert", "-rfc", "-file", pem().toString());
    }

    /** PKCS #12. */
    public Path store() {
        return directory.resolve("keys.p12");
    }

    public Path pem() {
        return directory.resolve("certificate.pem");
    }

    public SSLContext trustingContext() throws IOException, GeneralSecurityException {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(store().toFile(), PASSWORD.toCharArray()));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    private void keytool(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(
                0, Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-keystore", store().toString(), "-storepass", PASSWORD));
        Programs.run(directory, command).ok();
    }
}
