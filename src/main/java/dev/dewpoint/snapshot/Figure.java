package dev.dewpoint.snapshot;

import java.util.Locale;

/** What a manifest says of the graph and of the work on it. Stored state refers to these by position, so add at the end. */
public enum Figure {
    EVENTS(Span.TOTAL, "kind", "Valid events that snapshots cover"),
    REJECTIONS(Span.TOTAL, "kind", "Rejected events that snapshots cover"),
    ROWS(Span.NOW, "type", "Rows of the snapshot"),
    EDGES(Span.NOW, "relation", "Edges of the snapshot"),
    HIDDEN_EDGES(Span.NOW, "relation", "Edges that do not count, as one of their nodes does not exist"),
    TRAINING_NODES(Span.NOW, "class", "Training nodes"),
    TRAINING_ROWS(Span.NOW, "class", "Training rows, each shared out by the classes of its members"),
    EXPLAINED_VARIANCE(Span.NOW, "type", "The share of feature variance that lies between rows, not within them"),
    STATE_BYTES(Span.NOW, "shard", "The size of the checkpoint"),
    EMBEDDED_NODES(Span.EPOCH, "type", "Nodes whose embedding was replaced"),
    MOVED_NODES(Span.EPOCH, "type", "Nodes that changed their row"),
    CLUSTERED_CELLS(Span.EPOCH, "type", "Cells that were clustered again"),
    PUBLISHED_BYTES(Span.EPOCH, "topic", "Bytes of parts published"),
    PHASE_SECONDS(Span.EPOCH, "phase", "Time in each phase of an epoch, on shard 0"),
    WORK_SECONDS(Span.EPOCH, "shard", "Processor time of the shard's own thread");

    public enum Span {
        /** Since the lineage began. */
        TOTAL,
        NOW,
        /** During this epoch. */
        EPOCH
    }

    public final Span span;

    /** What tells its values apart. */
    public final String label;

    public final String meaning;

    Figure(Span span, String label, String meaning) {
        this.span = span;
        this.label = label;
        this.meaning = meaning;
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
