package dev.dewpoint.base.graph;

import java.util.Locale;

/** What a label is for. Only training labels reach a snapshot. */
public enum Split {
    TRAIN,
    VAL,
    TEST;

    public String spelling() {
        return name().toLowerCase(Locale.ROOT);
    }
}
