package dev.dewpoint.input.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.TableSpec;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Turns the fields of a tuple into a node's features. Hashes are CRC-32 of UTF-8, which any language has. One thread. */
final class FeatureEncoder {
    private static final double MILLIS_PER_DAY = 86_400_000;

    private final List<TableSpec.Feature> features;
    private final List<ColumnReader> fields;
    private final int width;
    private final IntArrayList columns = new IntArrayList();
    private float[] values = new float[16];
    private final BitSet buckets = new BitSet();
    private final CRC32 crc = new CRC32();

    FeatureEncoder(TableSpec.NodeRule node, Function<String, ColumnReader> fieldOf) {
        features = node.features();
        fields = features.stream()
                .map(feature -> fieldOf.apply(feature.column()))
                .toList();
        width = node.width();
    }

    /** In the form of {@link Packed}. */
    float[] encode(@Nullable Object[] tuple, Conventions conventions) {
        columns.clear();
        for (int at = 0, start = 0;
                at < features.size();
                start += features.get(at++).width()) {
            try {
                add(features.get(at), fields.get(at), start, tuple, conventions);
            } catch (Refusal e) {
                throw e.at(fields.get(at).name());
            }
        }
        return Packed.of(columns.toIntArray(), values, width);
    }

    private void add(
            TableSpec.Feature feature,
            ColumnReader field,
            int start,
            @Nullable Object[] tuple,
            Conventions conventions) {
        switch (feature.kind()) {
            case NUMBER -> put(start, (field.number(tuple, conventions) - feature.minus()) / feature.over());
            case DATE -> {
                Long millis = field.time(tuple, conventions);
                put(start, millis == null ? 0 : (millis / MILLIS_PER_DAY - feature.minus()) / feature.over());
            }
            case VECTOR -> {
                double[] vector = field.vector(tuple, conventions);
                if (vector.length != 0 && vector.length != feature.width()) {
                    throw new Refusal("has " + vector.length + " numbers, and its width is " + feature.width());
                }
                for (int at = 0; at < vector.length; at++) {
                    put(start + at, vector[at]);
                }
            }
            case CATEGORY, WORDS -> {
                buckets.clear();
                for (String item : field.items(tuple)) {
                    hash(item.toLowerCase(Locale.ROOT), feature);
                }
                for (int bucket = buckets.nextSetBit(0); bucket >= 0; bucket = buckets.nextSetBit(bucket + 1)) {
                    put(start + bucket, 1);
                }
            }
        }
    }

    /** A word is a run of letters, marks and digits. */
    private void hash(String text, TableSpec.Feature feature) {
        boolean words = feature.kind() == TableSpec.Feature.Kind.WORDS;
        byte[] bytes = text.getBytes(UTF_8);
        if (words && bytes.length != text.length()) {
            bytes = text.replaceAll("[^\\p{L}\\p{M}\\p{N}]", " ").getBytes(UTF_8);
        }
        for (int from = 0, to; from < bytes.length; from = to + 1) {
            to = from;
            while (to < bytes.length && (!words || isInWord(bytes[to]))) {
                to++;
            }
            if (to > from) {
                crc.reset();
                crc.update(bytes, from, to - from);
                buckets.set((int) (crc.getValue() % feature.width()));
            }
        }
    }

    private static boolean isInWord(byte next) {
        return next < 0 || (next >= 'a' && next <= 'z') || (next >= '0' && next <= '9');
    }

    /** NaN stands for a blank. */
    private void put(int column, double value) {
        if (Float.isInfinite((float) value)) {
            throw new Refusal("is too large for a 32-bit number");
        }
        if (!Double.isNaN(value)) {
            values = columns.size() < values.length ? values : Arrays.copyOf(values, 2 * values.length);
            values[columns.size()] = (float) value;
            columns.add(column);
        }
    }
}
