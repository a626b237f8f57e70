package dev.dewpoint.input.events;

import dev.dewpoint.base.io.Refusal;

/** A record stays on its topic, so a fault in reading it must reject it, or else it would stop every later run too. */
public final class Unreadable {
    private Unreadable() {}

    public static Refusal refusal(Throwable fault) {
        if (fault instanceof Refusal refusal) {
            return refusal;
        }
        String detail = fault.getMessage() == null ? "" : " " + Refusal.quote(fault.getMessage());
        return new Refusal("cannot be read: " + fault.getClass().getSimpleName() + detail);
    }
}
