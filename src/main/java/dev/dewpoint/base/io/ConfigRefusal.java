package dev.dewpoint.base.io;

/** A fault in the config or the command line, which has an exit code of its own. */
public final class ConfigRefusal extends Refusal {
    public ConfigRefusal(String message) {
        super(message);
    }
}
