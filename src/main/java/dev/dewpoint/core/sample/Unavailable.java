package dev.dewpoint.core.sample;

import dev.dewpoint.base.io.Refusal;

/** The graph cannot be read just now, as a shard is restoring or has moved. Asking again will do. */
public final class Unavailable extends Refusal {
    public Unavailable(String message) {
        super(message);
    }
}
