package dev.dewpoint.learn.model;

/** How hard a model is driven. It follows from the whole graph, so that all that is compared on it has the same. */
public enum Recipe {
    /** SeHGNN's own, for labels so few that it would learn them by heart. */
    CAUTIOUS(1, 0.001f, true),
    /** With many labels the steps are what is scarce, and dropout would hide most of what a graph can teach. */
    BRISK(4, 0.003f, false),
    /** After a brisk start, on a few thousand nodes and with nothing to stop it in time. */
    FINISHING(1, 0.001f, false);

    private static final int MANY_LABELS = 2048;

    public final int stepsPerPass;
    final float rate;
    final boolean dropout;

    Recipe(int stepsPerPass, float rate, boolean dropout) {
        this.stepsPerPass = stepsPerPass;
        this.rate = rate;
        this.dropout = dropout;
    }

    public static Recipe of(long trainingNodes) {
        return trainingNodes < MANY_LABELS ? CAUTIOUS : BRISK;
    }

    /** For a model that goes on with samples. */
    public Recipe further() {
        return this == BRISK ? FINISHING : this;
    }
}
