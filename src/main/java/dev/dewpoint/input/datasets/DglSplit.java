package dev.dewpoint.input.datasets;

import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.text.Numbers;
import dev.dewpoint.base.text.SplitNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns of a DGL node file that give its split. DGL prescribes no names for them, so several are in use. */
final class DglSplit {
    private static final Pattern MASK = Pattern.compile("(?i)(is|mask)?[_ -]?([a-z]+?)[_ -]?(masks?|idx|set)?");

    private final Map<String, Split> masks = new LinkedHashMap<>();
    private final @Nullable String column;

    DglSplit(List<String> header) {
        // Alone, val or test may well be a feature.
        boolean bare = header.stream().anyMatch("train"::equalsIgnoreCase);
        for (Split split : Split.values()) {
            for (String name : header) {
                Matcher parts = MASK.matcher(name);
                if (parts.matches()
                        && SplitNames.find(parts.group(2)) == split
                        && (bare || parts.group(1) != null || parts.group(3) != null)) {
                    masks.put(name, split);
                }
            }
        }
        column = header.stream().filter("split"::equalsIgnoreCase).findFirst().orElse(null);
    }

    boolean reads(String name) {
        return masks.containsKey(name) || name.equals(column);
    }

    /** Without a mask for training, every label trains that is not held out. */
    @Nullable
    Split of(UnaryOperator<String> field) {
        for (Map.Entry<String, Split> mask : masks.entrySet()) {
            if (Numbers.parse(field.apply(mask.getKey()), '.') != 0) {
                return mask.getValue();
            }
        }
        if (masks.containsValue(Split.TRAIN)) {
            return null;
        }
        return column == null ? Split.TRAIN : SplitNames.parse(field.apply(column));
    }
}
