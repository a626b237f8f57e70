package dev.dewpoint.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.core.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A store in a map. */
public final class MemoryStore implements Store {
    public final Map<String, byte[]> values = new HashMap<>();

    @Override
    public synchronized List<byte[]> getAll(List<String> keys) {
        return keys.stream().map(values::get).toList();
    }

    @Override
    public synchronized void put(String key, byte[] value) {
        assertThat(value == null ? 0 : value.length).as("the size of %s", key).isLessThan(512 * 1024);
        values.compute(key, (unused, old) -> value);
    }

    public long bytes() {
        return values.values().stream().mapToLong(value -> value.length).sum();
    }
}
