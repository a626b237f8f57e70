package dev.dewpoint.core.store;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A shard's durable keys and values. Writes become durable in order: a crash loses only the latest ones. Serves any thread. */
public interface Store {
    /** The values of {@code keys}, with null for a missing one. */
    List<byte @Nullable []> getAll(List<String> keys);

    /** The same, but it may be read while the caller goes on. */
    default Supplier<List<byte @Nullable []>> fetch(List<String> keys) {
        List<byte @Nullable []> values = getAll(keys);
        return () -> values;
    }

    /** A null value deletes the key. */
    void put(String key, byte @Nullable [] value);

    default byte @Nullable [] get(String key) {
        return getAll(List.of(key)).get(0);
    }

    /** The number under {@code key}, or 0. */
    default long getNumber(String key) {
        byte[] value = get(key);
        return value == null ? 0 : new ByteReader(value).unsigned();
    }

    default void putNumber(String key, long number) {
        put(key, new ByteWriter().unsigned(number).take());
    }
}
