package dev.dewpoint.base.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;

/** Where a running service answers, as {@code --url} gives it, and the token for it. Prints without the token. */
public final class ServiceAddress {
    private static final int MAX_PORT = 65_535;

    private final String url;
    private final String token;

    /** {@code token} is empty where there is none. */
    public ServiceAddress(String url, String token) {
        if (!isPlain(url)) {
            // Not quoted, as it may have a password in it.
            throw new ConfigRefusal(
                    "--url: expected the service's address, such as http://127.0.0.1:8080; a token goes in DEWPOINT_HTTP_TOKEN");
        }
        this.url = url.replaceFirst("/+$", "");
        this.token = token;
    }

    public URI resolve(String path) {
        return URI.create(url + path);
    }

    /** The header's value. The token goes as a password, which may have any character. */
    public String authorization() {
        return "Basic " + Base64.getEncoder().encodeToString((":" + token).getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return url;
    }

    private static boolean isPlain(String url) {
        try {
            URI parsed = new URI(url);
            return url.matches("(?i)https?://[^@?#]+") && parsed.getHost() != null && parsed.getPort() <= MAX_PORT;
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
