package dev.dewpoint.core.sample;

import dev.dewpoint.base.io.Refusal;

/** A request whose answer would pass a limit. */
public final class TooLarge extends Refusal {
    public TooLarge(String message) {
        super(message);
    }
}
