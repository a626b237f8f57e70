package dev.dewpoint.snapshot;

import dev.dewpoint.base.math.Parallel;
import java.util.List;

/**
 * One base or delta as it was published, known to be whole.
 *
 * @param firstOffset where its records begin on the topic
 */
public record Epoch(Manifest manifest, List<byte[]> payloads, long firstOffset) {
    public long number() {
        return manifest.header().epoch();
    }

    public long bytes() {
        return payloads.stream().mapToLong(payload -> payload.length).sum();
    }

    List<Part> parts() {
        return Parallel.map(payloads.size(), at -> PartCodec.decode(payloads.get(at)));
    }
}
