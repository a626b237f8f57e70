package dev.dewpoint.bench;

import java.util.Locale;

/** What can be measured on its own. A refresh or a restart needs its backfill, and reports that too. */
enum Part {
    START,
    CONDENSE,
    PEER,
    SEND,
    BARE,
    BACKFILL,
    REFRESH,
    RESTART,
    BOUNDED,
    BOUNDED_REFRESH,
    BOUNDED_RESTART,
    SHARDED,
    SHARDED_REFRESH,
    SHARDED_RESTART;

    /** As the command line spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
