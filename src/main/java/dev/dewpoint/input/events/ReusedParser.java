package dev.dewpoint.input.events;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import it.unimi.dsi.fastutil.io.FastByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Feeds one Jackson parser record after record, as making one costs about as much as reading an edge. */
final class ReusedParser {
    private static final JsonFactory UTF_8_JSON = EventParser.JSON
            .rebuild()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .build();

    /** A parser remembers every field name that it has met, so it must not live for ever. */
    private static final int LIFETIME_BYTES = 4 << 20;

    private final FastByteArrayInputStream in = new FastByteArrayInputStream(new byte[0]);
    private final OutputStream discard = OutputStream.nullOutputStream();
    private @Nullable JsonParser idle;
    private long bytesFed;

    /** A parser before the first token of this record. */
    JsonParser start(byte[] json, int from, int length) throws IOException {
        in.array = json;
        in.offset = from;
        in.length = length;
        in.position(0);
        JsonParser parser = idle;
        idle = null;
        if (parser == null || bytesFed > LIFETIME_BYTES) {
            parser = UTF_8_JSON.createParser((InputStream) in);
            bytesFed = 0;
        }
        bytesFed += length;
        return parser;
    }

    /** Call it after the record's value. Returns false if more than white space follows. */
    boolean finish(JsonParser parser) throws IOException {
        int left = in.available() + parser.releaseBuffered(discard);
        int end = in.offset + in.length;
        for (int at = end - left; at < end; at++) {
            if (" \t\r\n".indexOf(in.array[at]) < 0) {
                return false;
            }
        }
        idle = parser;
        return true;
    }
}
