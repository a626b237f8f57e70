package dev.dewpoint.core.exchange;

/** What an exchange is for, in the order of an epoch. Shards that meet with different ones fail. */
public enum Phase {
    /** A generation begins: who has which checkpoint, and who has kept its memory. */
    RESUME(true),
    /** How much input the next round takes, if there is one. */
    CUT(false),
    /** What the ledgers have made of tuples. Only where there are tables. */
    TUPLES(false),
    /** The edges of expired nodes. Only where nodes have a ttl. */
    SWEEP(false),
    SURVEY(false),
    /** Which nodes exist. Where implicit nodes hang on windowed ones, it also comes before the survey. */
    PRESENCE(false),
    /** Features to fit a projector to. Only once half a type has changed. */
    PROJECTORS(false),
    /** Once for each hop. */
    SKETCHES(false),
    /** What a trained encoder reads. */
    METAPATHS(false),
    /** The sizes of rows, and how stale their cells are. */
    CENSUS(false),
    /** Embeddings of the cells that are due, and then their new centroids. */
    FIT(false),
    ROWS(false),
    COUNTS(false),
    MOMENTS(false),
    /** The mean density, for the paper's rule on edges. */
    DENSITY(false),
    /** Each shard has published its parts, and written its checkpoint. */
    REPORT(true),
    /** The manifest is out, so that the next epoch's parts cannot overtake it. Nobody waits for this. */
    ANNOUNCED(true);

    /** Whether a shard's word must take effect together with what it has stored and published before. */
    public final boolean committed;

    Phase(boolean committed) {
        this.committed = committed;
    }
}
