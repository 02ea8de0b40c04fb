package dev.sluice.listener;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.base.Strings;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Where a webhook is, and how to sign in. Any part of a URL can be a secret, so no message shows one. */
final class WebhookAddress {
    private static final int HIGHEST_PORT = 65_535;
    private static final int SHORTEST_SECRET = 4;

    private final RequestOptions request;
    private final List<String> secrets;

    private WebhookAddress(RequestOptions request, List<String> secrets) {
        this.request = request;
        this.secrets = secrets;
    }

    static WebhookAddress parse(String url, Map<String, String> headers) {
        RequestOptions request = new RequestOptions().setMethod(HttpMethod.POST).setFollowRedirects(false);
        List<String> secrets = new ArrayList<>(headers.values());
        request.putHeader("Content-Type", "application/json").putHeader("User-Agent", "Sluice");
        try {
            // URI is strict about characters. URL takes the underscores that container names have.
            URL parsed = new URI(url).toURL();
            Preconditions.checkArgument(!parsed.getHost().isEmpty() && parsed.getPort() <= HIGHEST_PORT);
            request.setSsl(parsed.getProtocol().equals("https"))
                    .setHost(parsed.getHost())
                    .setPort(parsed.getPort() < 0 ? parsed.getDefaultPort() : parsed.getPort())
                    .setURI(parsed.getPath().isEmpty() ? "/" + parsed.getFile() : parsed.getFile());
            Collections.addAll(secrets, parsed.getPath(), Strings.nullToEmpty(parsed.getQuery()));
            if (parsed.getUserInfo() != null) {
                String credentials = basicCredentials(parsed.getUserInfo());
                request.putHeader("Authorization", "Basic " + credentials);
                secrets.add(credentials);
            }
        } catch (URISyntaxException | MalformedURLException | IllegalArgumentException malformed) {
            throw new ConfigurationException(
                    "sluice.listener.target is not a valid URL: it needs a host, a valid port if any, and"
                            + " percent-encoding for spaces and other special characters");
        }
        headers.forEach((name, value) -> {
            try {
                request.putHeader(name, value);
            } catch (IllegalArgumentException malformed) {
                throw new ConfigurationException("sluice.listener.headers." + name + " is not a valid HTTP header");
            }
        });
        secrets.removeIf(secret -> secret.length() < SHORTEST_SECRET);
        return new WebhookAddress(request, secrets);
    }

    RequestOptions newRequest() {
        return new RequestOptions(request);
    }

    /** Error pages often repeat the request. */
    String withoutSecrets(String answer) {
        return secrets.stream().reduce(answer, (text, secret) -> text.replace(secret, "***"));
    }

    private static String basicCredentials(String userInfo) {
        String decoded = URLDecoder.decode(userInfo.replace("+", "%2B"), UTF_8);
        return Base64.getEncoder().encodeToString((decoded.contains(":") ? decoded : decoded + ":").getBytes(UTF_8));
    }
}
