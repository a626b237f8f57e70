package dev.dewpoint.snapshot;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reader's copy of what a topic publishes. Epochs are decoded only when asked for, so one that a later base replaces
 * costs nothing.
 */
public final class Replica {
    private final List<Epoch> waiting = new ArrayList<>();
    private @Nullable Snapshot snapshot;
    private @Nullable Members members;
    private @Nullable Manifest manifest;

    public void add(Epoch epoch) {
        if (epoch.manifest().base()) {
            waiting.clear();
        }
        waiting.add(epoch);
        manifest = epoch.manifest();
    }

    /** Of the newest epoch; null before the first. */
    public @Nullable Header header() {
        return manifest == null ? null : manifest.header();
    }

    public Manifest manifest() {
        return requireNonNull(manifest);
    }

    /** For the snapshot topic. Later calls may change the result in place. */
    public Snapshot snapshot() {
        for (Epoch epoch : waiting) {
            Snapshot current = epoch.manifest().base()
                    ? new Snapshot(epoch.manifest().header().schema())
                    : requireNonNull(snapshot);
            epoch.parts().forEach(current::apply);
            current.setHeader(epoch.manifest().header());
            snapshot = current;
        }
        waiting.clear();
        return requireNonNull(snapshot);
    }

    /** For the members topic. Later calls may change the result in place. */
    public Members members() {
        for (Epoch epoch : waiting) {
            if (epoch.manifest().base()) {
                members = new Members(epoch.parts());
            } else {
                epoch.parts().forEach(requireNonNull(members)::apply);
            }
        }
        waiting.clear();
        return requireNonNull(members);
    }
}
