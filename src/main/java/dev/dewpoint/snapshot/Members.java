package dev.dewpoint.snapshot;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Which row of a snapshot stands for each node: a base, and the moves since. */
public final class Members {
    /**
     * What a spreadsheet would run, which a negative integer is not. It gains an apostrophe, and so does one that has
     * some already, so that taking one off always gives the value back.
     */
    private static final Pattern FORMULA = Pattern.compile("(?!-[0-9]+\\z)'*[ \\t\\r\\n]*[-=+@]");

    private final List<Part.Members> base = new ArrayList<>();
    private final Map<Integer, Map<String, Integer>> moves = new TreeMap<>();

    public interface Visitor {
        void visit(int type, String id, int rowId);
    }

    public Members(List<? extends Part> baseParts) {
        baseParts.forEach(part -> base.add((Part.Members) part));
    }

    public void apply(Part delta) {
        Part.Members part = (Part.Members) delta;
        Map<String, Integer> moved = moves.computeIfAbsent(part.type(), type -> new LinkedHashMap<>());
        for (int at = 0; at < part.rows().length; at++) {
            moved.put(part.ids().get(at), part.rows()[at]);
        }
    }

    public void forEach(Visitor visitor) {
        for (Part.Members part : base) {
            Map<String, Integer> moved = moves.getOrDefault(part.type(), Map.of());
            for (int at = 0; at < part.rows().length; at++) {
                if (!moved.containsKey(part.ids().get(at))) {
                    visitor.visit(part.type(), part.ids().get(at), part.rows()[at]);
                }
            }
        }
        moves.forEach((type, moved) -> moved.forEach((id, row) -> {
            if (row >= 0) {
                visitor.visit(type, id, row);
            }
        }));
    }

    /** Writes {@code type,id,row}, with the rows numbered as in the file of {@code snapshot}. */
    public void writeCsv(Snapshot snapshot, WritableByteChannel channel) throws IOException {
        List<String> types = snapshot.schema().typeNames();
        List<int[]> numbers =
                IntStream.range(0, types.size()).mapToObj(snapshot::rowNumbers).toList();
        writeCsv(types, sink -> forEach((type, id, row) -> sink.visit(type, id, numbers.get(type)[row])), channel);
    }

    static void writeCsv(List<String> types, Consumer<Visitor> lines, WritableByteChannel channel) throws IOException {
        de.siegmar.fastcsv.writer.CsvWriter csv = de.siegmar.fastcsv.writer.CsvWriter.builder()
                .lineDelimiter(de.siegmar.fastcsv.writer.LineDelimiter.LF)
                .build(Channels.newOutputStream(channel))
                .writeRecord("type", "id", "row");
        lines.accept((type, id, row) -> csv.writeRecord(asText(types.get(type)), asText(id), Integer.toString(row)));
        csv.flush();
    }

    /** The type or id that a field of the file stands for. */
    public static String valueOf(String field) {
        return field.startsWith("'") && FORMULA.matcher(field.substring(1)).lookingAt() ? field.substring(1) : field;
    }

    private static String asText(String value) {
        return !value.isEmpty()
                        && !Character.isLetterOrDigit(value.charAt(0))
                        && FORMULA.matcher(value).lookingAt()
                ? "'" + value
                : value;
    }
}
