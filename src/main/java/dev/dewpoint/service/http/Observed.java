package dev.dewpoint.service.http;

import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the outside may see of a running service. */
public interface Observed {
    String STUCK = "stuck";

    String name();

    String state();

    /** False once it has failed, or work has waited too long without progress. */
    boolean isHealthy();

    /** Whether this instance is at work, and a snapshot exists. */
    boolean isReady();

    /** Of the newest committed snapshot; null before the first. */
    @Nullable
    Manifest newest();

    /** About how many input records no snapshot covers yet. */
    long lag();

    /** The newest first, each as it is on its topic. */
    List<Object> recentRejections();

    /** Reads the newest snapshot from its topic. */
    Snapshot fetchSnapshot();
}
