package dev.dewpoint.service.http;

import dev.dewpoint.core.sample.TooLarge;
import java.io.IOException;
import java.io.InputStream;

/** What a route may want to know of a request. */
public record Request(String method, String query, long length, InputStream in) {
    /** Refuses a longer one at once, if it says its length. */
    public byte[] body(int maxBytes) throws IOException {
        byte[] bytes = length > maxBytes ? new byte[0] : in.readNBytes(maxBytes + 1);
        if (length > maxBytes || bytes.length > maxBytes) {
            throw new TooLarge("a request may take " + (maxBytes >> 20) + " MiB");
        }
        return bytes;
    }
}
