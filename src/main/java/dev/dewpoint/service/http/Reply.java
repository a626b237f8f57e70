package dev.dewpoint.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.core.sample.TooLarge;
import dev.dewpoint.core.sample.Unavailable;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * An answer over HTTP.
 *
 * @param length of the body; 0 where it is not known beforehand
 * @param after runs once it has been sent, or has failed to be
 */
public record Reply(int code, Map<String, String> headers, long length, OutputFile.Content body, Runnable after) {
    public Reply(int code, Map<String, String> headers, OutputFile.Content body) {
        this(code, headers, 0, body, () -> {});
    }

    public static Reply of(int code, String type, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new Reply(
                code,
                Map.of("Content-Type", type),
                bytes.length,
                channel -> channel.write(ByteBuffer.wrap(bytes)),
                () -> {});
    }

    public static Reply text(int code, String text) {
        return of(code, "text/plain; charset=utf-8", text + "\n");
    }

    public static Reply json(Object value) {
        return of(200, "application/json", Tree.toJson(value) + "\n");
    }

    public static Reply bytes(long length, OutputFile.Content body, Runnable after) {
        return new Reply(200, Map.of("Content-Type", "application/octet-stream"), length, body, after);
    }

    /** Tells the client whether to ask again, for less, or for something else. */
    public static Reply refusing(Refusal refusal) {
        String cause = String.valueOf(refusal.getMessage());
        return refusal instanceof Unavailable
                ? text(503, cause).with("Retry-After", "1")
                : text(refusal instanceof TooLarge ? 413 : 400, cause);
    }

    public Reply with(String header, String value) {
        Map<String, String> all = new HashMap<>(headers);
        all.put(header, value);
        return new Reply(code, all, length, body, after);
    }

    public Reply then(Runnable next) {
        return new Reply(code, headers, length, body, () -> {
            after.run();
            next.run();
        });
    }
}
