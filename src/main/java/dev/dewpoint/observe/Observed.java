package dev.dewpoint.observe;

import dev.dewpoint.snapshot.Header;
import org.jspecify.annotations.Nullable;

/** What the outside may see of a running service. */
public interface Observed {
    String name();

    String state();

    /** False once only a restart can help. */
    boolean isHealthy();

    /** Whether this instance is at work, and a snapshot exists. */
    boolean isReady();

    /** Of the newest committed snapshot; null before the first. */
    @Nullable
    Header newest();
}
