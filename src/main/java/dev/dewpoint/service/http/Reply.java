package dev.dewpoint.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.Tree;
import java.nio.channels.Channels;
import java.util.HashMap;
import java.util.Map;

/** An answer over HTTP. */
public record Reply(int code, Map<String, String> headers, OutputFile.Content body) {
    public static Reply of(int code, String type, String text) {
        return new Reply(
                code,
                Map.of("Content-Type", type),
                channel -> Channels.newOutputStream(channel).write(text.getBytes(UTF_8)));
    }

    public static Reply text(int code, String text) {
        return of(code, "text/plain; charset=utf-8", text + "\n");
    }

    public static Reply json(Object value) {
        return of(200, "application/json", Tree.toJson(value) + "\n");
    }

    public Reply with(String header, String value) {
        Map<String, String> all = new HashMap<>(headers);
        all.put(header, value);
        return new Reply(code, all, body);
    }
}
