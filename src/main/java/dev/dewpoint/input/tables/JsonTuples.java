package dev.dewpoint.input.tables;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.jr.ob.JSON;
import dev.dewpoint.base.io.Refusal;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tuples as JSON that are not one to a line: in an array, or indented. */
final class JsonTuples {
    private static final Pattern START = Pattern.compile("\\s*(\\[\\s*[\\[{\\]]|\\{ *\\R)");
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();

    private JsonTuples() {}

    static boolean start(String text) {
        return START.matcher(text).lookingAt();
    }

    /** {@code tuples} gets each with the line on which it starts. */
    static void read(Path path, Reader text, ObjLongConsumer<@Nullable Object> tuples) throws IOException {
        try (JsonParser parser = FACTORY.createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                boolean outermost = token == JsonToken.START_ARRAY
                        && parser.getParsingContext().getParent().inRoot();
                if (!outermost && token != JsonToken.END_ARRAY) {
                    long line = parser.currentTokenLocation().getLineNr();
                    tuples.accept(JSON.std.anyFrom(parser), line);
                }
            }
        } catch (JsonProcessingException e) {
            throw new Refusal("not valid JSON: " + e.getOriginalMessage())
                    .at(
                            e.getLocation() == null
                                    ? path
                                    : path + ", line " + e.getLocation().getLineNr());
        }
    }

    static Map<?, ?> object(@Nullable Object tuple) {
        if (tuple instanceof Map<?, ?> object) {
            return object;
        }
        throw new Refusal("a row must be a JSON object");
    }
}
