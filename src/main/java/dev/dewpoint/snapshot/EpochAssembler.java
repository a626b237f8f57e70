package dev.dewpoint.snapshot;

import dev.dewpoint.base.io.Fragments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the records of a snapshot or members topic into an unbroken series of epochs, each from a base onwards. */
public final class EpochAssembler {
    private final Map<String, Sender> senders = new HashMap<>();
    private long lastEpoch = -1;

    private record Sender(Fragments fragments, List<byte[]> payloads, long firstOffset) {}

    /** Returns the epoch that this record completes, unless it is incomplete or lacks its predecessor. */
    public @Nullable Epoch accept(String key, byte[] piece, long offset) {
        Sender sender = senders.computeIfAbsent(key, unused -> new Sender(new Fragments(), new ArrayList<>(), offset));
        byte[] whole = sender.fragments().join(piece);
        if (whole == null) {
            return null;
        }
        if (!Manifest.isManifestKey(key)) {
            sender.payloads().add(whole);
            return null;
        }
        Manifest manifest = Manifest.decode(whole);
        String attempt = key.substring(0, key.lastIndexOf('/') + 1);
        boolean intact = manifest.base() || manifest.header().epoch() == lastEpoch + 1;
        List<byte[]> payloads = new ArrayList<>();
        long firstOffset = sender.firstOffset();
        for (int shard = 0; shard < manifest.checksums().size(); shard++) {
            Sender from = senders.getOrDefault(attempt + shard, sender);
            intact &= Manifest.checksum(from.payloads()) == manifest.checksums().get(shard);
            payloads.addAll(from.payloads());
            firstOffset = Math.min(firstOffset, from.firstOffset());
        }
        // No shard begins an epoch before the last one's manifest, so whatever else is here was abandoned.
        senders.clear();
        lastEpoch = intact ? manifest.header().epoch() : -2;
        return intact ? new Epoch(manifest, payloads, firstOffset) : null;
    }
}
