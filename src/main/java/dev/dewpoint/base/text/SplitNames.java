package dev.dewpoint.base.text;

import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Refusal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The words by which files name a split. */
public final class SplitNames {
    private SplitNames() {}

    public static @Nullable Split find(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "train", "training" -> Split.TRAIN;
            case "val", "valid", "validation", "dev" -> Split.VAL;
            case "test", "testing" -> Split.TEST;
            default -> null;
        };
    }

    /** Null for a blank. */
    public static @Nullable Split parse(@Nullable String word) {
        if (word == null || word.isEmpty()) {
            return null;
        }
        Split split = find(word);
        if (split == null) {
            throw Refusal.unknown("split", word, List.of("train", "val", "test"));
        }
        return split;
    }
}
