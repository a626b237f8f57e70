package dev.dewpoint.core.sample;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.snapshot.Offsets;
import java.util.Map;
import java.util.TreeMap;

/**
 * One state of the graph, which every shard reaches at the same point of its input.
 *
 * @param number counts the states within a generation
 * @param epoch the one that has these offsets, or will reach them first
 */
public record Edition(long generation, long number, long epoch, Offsets offsets, Map<String, Long> watermarks) {
    void write(ByteWriter out) {
        offsets.write(out.unsigned(generation).unsigned(number).unsigned(epoch)).unsigned(watermarks.size());
        watermarks.forEach((source, millis) -> out.text(source).signed(millis));
    }

    static Edition read(ByteReader in) {
        Edition edition = new Edition(in.unsigned(), in.unsigned(), in.unsigned(), Offsets.read(in), new TreeMap<>());
        for (int left = in.index(); left > 0; left--) {
            edition.watermarks.put(in.text(), in.signed());
        }
        return edition;
    }

    boolean isSameAs(Edition other) {
        return generation == other.generation && number == other.number;
    }
}
