package dev.dewpoint.snapshot;

import dev.dewpoint.base.io.Tree;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far the input has been read, and with what result.
 *
 * @param offsets per input topic and partition, the offset after the last record that counts
 * @param rejected the records rejected so far
 * @param watermarks per source of windowed nodes and edges, the event time by which they have expired, in epoch
 *     milliseconds
 */
public record Reading(Offsets offsets, long rejected, Map<String, Long> watermarks, List<Addition> additions) {
    /** The one source of a snapshot that names no others. */
    private static final String ALL = "all";

    /** The latest of the watermarks; null where there is none. */
    public @Nullable Long watermark() {
        return watermarks.values().stream().max(Long::compare).orElse(null);
    }

    void addTo(Map<String, Object> map) {
        map.put("rejected", rejected);
        map.put("offsets", offsets.toMap());
        Long latest = watermark();
        if (latest != null) {
            map.put("watermark", latest);
            map.put("watermarks", watermarks);
        }
        if (!additions.isEmpty()) {
            map.put("additions", additions.stream().map(Addition::toMap).toList());
        }
    }

    static Reading read(Tree tree) {
        Map<String, Long> watermarks = new TreeMap<>();
        Tree latest = tree.get("watermark");
        (tree.get("watermarks").isAbsent() && !latest.isAbsent()
                        ? Map.of(ALL, latest)
                        : tree.get("watermarks").children())
                .forEach((source, millis) -> watermarks.put(source, millis.whole(Long.MIN_VALUE, Long.MAX_VALUE)));
        return new Reading(
                Offsets.read(tree.get("offsets")),
                tree.get("rejected").count(),
                watermarks,
                tree.get("additions").or(List.of()).list().stream()
                        .map(Addition::read)
                        .toList());
    }
}
