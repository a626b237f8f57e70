package dev.dewpoint.input.datasets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.Refusal;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Numbers the nodes of one type as DGL does: by value if all their ids are numbers, or else by code point. */
final class DglIds {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,40}(\\.\\d{0,40})?|\\.\\d{1,40})([eE][-+]?\\d\\d?)?");

    private final boolean numeric;
    private final Object2IntOpenHashMap<Object> rows = new Object2IntOpenHashMap<>();

    DglIds(List<String> ids) {
        numeric = ids.stream().allMatch(NUMBER.asMatchPredicate());
        Comparator<Object> order = numeric
                ? Comparator.comparing(BigDecimal.class::cast)
                : Comparator.comparing(id -> id.toString().getBytes(UTF_8), Arrays::compareUnsigned);
        rows.defaultReturnValue(-1);
        ids.stream().map(this::value).sorted(order).forEach(id -> {
            if (rows.put(id, rows.size()) >= 0) {
                throw new Refusal("the node "
                        + Refusal.quote(id instanceof BigDecimal number ? number.toPlainString() : id.toString())
                        + " is listed twice");
            }
        });
    }

    /** Negative where there is no such node. */
    int row(String id) {
        return rows.getInt(value(id));
    }

    private Object value(String id) {
        return numeric && NUMBER.matcher(id).matches() ? new BigDecimal(id).stripTrailingZeros() : id;
    }
}
