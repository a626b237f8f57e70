package dev.dewpoint.service.topology;

import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.ControlLog;

/**
 * An instance's place in the stored state.
 *
 * @param config the one in force, which it runs under
 */
record StateClaim(ControlLog.Entry entry, Config config, Standing standing) {
    /** How the instance's own config stands to the one in force. */
    enum Standing {
        IN_FORCE,
        /** It takes effect once every instance has it. */
        PROPOSED,
        /** The others moved on while this instance was away, and the state cannot go back. */
        OVERTAKEN
    }

    boolean runsLike(StateClaim other) {
        return entry.lineage().equals(other.entry.lineage()) && entry.terms().equals(other.entry.terms());
    }
}
