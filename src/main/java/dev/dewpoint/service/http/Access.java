package dev.dewpoint.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Who may see users' data: on loopback anyone, unless a token is set; beyond it, only those with the token. */
final class Access {
    private static final Pattern LOOPBACK_NAME =
            Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::|0:0:0:0:0:0:0:)1])(:\\d+)?");

    private final boolean loopback;
    private final byte[] token;

    Access(boolean loopback, String token) {
        this.loopback = loopback;
        this.token = token.getBytes(UTF_8);
    }

    /** Null where the request may go on. */
    @Nullable
    Reply refusal(@Nullable String host, @Nullable String origin, @Nullable String authorization) {
        // A browser would hide the answer from a page of another origin, but the work would still be done for it.
        if (origin != null && !origin.endsWith("//" + host)) {
            return Reply.text(403, "a page of another origin may not ask for this");
        }
        if (token.length > 0) {
            return MessageDigest.isEqual(offered(authorization), token)
                    ? null
                    : Reply.text(401, "give the token as a bearer token, or as the password of any user")
                            .with("WWW-Authenticate", "Basic realm=\"Dewpoint\", charset=\"UTF-8\"");
        }
        // A page from elsewhere can point its own name at this machine, and then read it through the browser.
        return loopback && (host == null || LOOPBACK_NAME.matcher(host).matches())
                ? null
                : Reply.text(403, "beyond loopback this needs a token; start the service with DEWPOINT_HTTP_TOKEN set");
    }

    private static byte[] offered(@Nullable String authorization) {
        String[] parts =
                authorization == null ? new String[0] : authorization.strip().split(" +", 2);
        if (parts.length < 2 || parts[0].equalsIgnoreCase("Bearer")) {
            return parts.length < 2 ? new byte[0] : parts[1].getBytes(UTF_8);
        }
        try {
            String pair = new String(Base64.getDecoder().decode(parts[1]), UTF_8);
            return pair.substring(pair.indexOf(':') + 1).getBytes(UTF_8);
        } catch (IllegalArgumentException e) {
            return new byte[0];
        }
    }
}
