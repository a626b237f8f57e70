package dev.dewpoint.base.graph;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the mapping takes from the fields of a tuple. That is far less than a large text, and enough to stand in for one.
 *
 * @param ids those in each column of the key and of the edges' ends
 * @param features {@link Packed}
 */
public record TupleValues(
        List<List<String>> ids,
        float[] features,
        int[] classes,
        @Nullable Split split,
        @Nullable Long millis) {
    private static final Split[] SPLITS = Split.values();

    public static TupleValues read(ByteReader in) {
        return new TupleValues(
                Stream.generate(() ->
                                Stream.generate(in::text).limit(in.index()).toList())
                        .limit(in.index())
                        .toList(),
                in.floats(),
                in.indices(),
                in.flag() ? SPLITS[in.index()] : null,
                in.flag() ? in.signed() : null);
    }

    public void write(ByteWriter out) {
        out.unsigned(ids.size());
        ids.forEach(items -> items.forEach(out.unsigned(items.size())::text));
        out.floats(features).indices(classes).flag(split != null);
        if (split != null) {
            out.unsigned(split.ordinal());
        }
        out.flag(millis != null);
        if (millis != null) {
            out.signed(millis);
        }
    }
}
