package dev.dewpoint.input.tables;

import dev.dewpoint.base.io.Refusal;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds columns by name, whatever their letter case, spaces and punctuation. */
public final class ColumnNames {
    private static final Pattern FILLER = Pattern.compile("[^\\p{L}\\p{N}]");

    private ColumnNames() {}

    /** The position of {@code wanted}, or -1. The exact spelling comes first. */
    static int find(String wanted, List<String> names) {
        for (UnaryOperator<String> form : List.<UnaryOperator<String>>of(String::strip, ColumnNames::folded)) {
            String sought = form.apply(wanted);
            int[] found = IntStream.range(0, names.size())
                    .filter(at -> !sought.isEmpty() && form.apply(names.get(at)).equals(sought))
                    .toArray();
            if (found.length > 1) {
                throw new Refusal("has more than one column named " + Refusal.quote(wanted));
            }
            if (found.length == 1) {
                return found[0];
            }
        }
        return -1;
    }

    static boolean has(String wanted, List<String> names) {
        return names.contains(wanted) || names.stream().map(ColumnNames::folded).anyMatch(folded(wanted)::equals);
    }

    /** The key of {@code object} that stands for {@code wanted}, or null. */
    public static @Nullable String keyIn(Map<?, ?> object, String wanted) {
        if (object.containsKey(wanted)) {
            return wanted;
        }
        List<String> names = object.keySet().stream().map(Object::toString).toList();
        int found = find(wanted, names);
        return found < 0 ? null : names.get(found);
    }

    static String folded(String name) {
        return FILLER.matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }
}
