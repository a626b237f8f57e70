package dev.dewpoint.learn.model;

import java.util.Locale;

/** What a {@link Score} may hold. The first that it has leads it, and a higher lead is better. */
public enum Measure {
    AUROC("AUROC"),
    /** Of the rarer class. */
    AVERAGE_PRECISION("avg. precision"),
    /** Over all decisions. */
    MICRO_F1("micro-F1"),
    /** The mean over the classes that occur. */
    MACRO_F1("macro-F1");

    public final String title;

    Measure(String title) {
        this.title = title;
    }

    /** Its name in reports and metrics. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String capitalised() {
        return Character.toUpperCase(title.charAt(0)) + title.substring(1);
    }
}
