package dev.dewpoint.service.http;

import dev.dewpoint.base.io.Version;
import dev.dewpoint.snapshot.Manifest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The state of a service as JSON, for {@code /status} and the command {@code status}. */
public final class StatusReport {
    private StatusReport() {}

    public static Map<String, Object> of(String name, @Nullable Manifest newest, long lag) {
        Map<String, Object> status = new LinkedHashMap<>();
        status.put("name", name);
        status.put("version", Version.CURRENT);
        status.put("lag", lag);
        status.putAll(new TreeMap<>(Map.of("epoch", 0, "offsets", Map.of(), "rejected", 0, "nodes", Map.of())));
        if (newest != null) {
            status.putAll(newest.header().toMap());
            status.keySet().removeAll(List.of("format", "settings", "feature_names"));
            status.put("version", Version.CURRENT);
            status.put("age_seconds", ageSeconds(newest));
            status.putAll(newest.figures().toMap());
        }
        return status;
    }

    public static double ageSeconds(Manifest manifest) {
        return Math.max(0, System.currentTimeMillis() - manifest.publishedMillis()) / 1e3;
    }
}
