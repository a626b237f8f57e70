package dev.dewpoint.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.base.tensor.TensorWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** A {@link Part} as a small safetensors payload, which any language can read. docs/topics.md has the layout. */
public final class PartCodec {
    private PartCodec() {}

    public static byte[] encode(Part part) {
        TensorWriter out = new TensorWriter();
        if (part instanceof Part.Rows changed) {
            List<Row> rows = changed.rows();
            out.addInts("row", rows.stream().mapToInt(Row::id).toArray());
            out.addInts("size", rows.stream().mapToInt(Row::size).toArray());
            out.add("train", Dtype.BOOL, values -> rows.forEach(row -> values.putBoolean(row.trains())), rows.size());
            addRagged(
                    out,
                    "x",
                    Dtype.F32,
                    rows,
                    row -> row.means().length,
                    (values, row) -> values.putFloats(row.means()));
            addRagged(
                    out,
                    "x_std",
                    Dtype.F32,
                    rows,
                    row -> row.deviations().length,
                    (values, row) -> values.putFloats(row.deviations()));
            addRagged(
                    out,
                    "y",
                    Dtype.F32,
                    rows,
                    row -> row.classShares().length,
                    (values, row) -> values.putFloats(row.classShares()));
            byte[] mix = changed.mix();
            if (mix != null) {
                out.add("x_mix", Dtype.U8, values -> values.putBytes(mix), mix.length);
            }
            return out.toBytes(metadata("rows", changed.type()));
        }
        if (part instanceof Part.Edges changed) {
            List<Inflow> inflows = changed.inflows();
            out.addInts("row", inflows.stream().mapToInt(Inflow::row).toArray());
            out.addInts("total", inflows.stream().mapToInt(Inflow::total).toArray());
            addRagged(out, "edges", Dtype.I32, inflows, inflow -> inflow.edges().length, (values, inflow) -> {
                for (int value : inflow.edges()) {
                    values.putInt(value);
                }
            });
            return out.toBytes(metadata("edges", changed.direction()));
        }
        Part.Members members = (Part.Members) part;
        out.addInts("row", members.rows());
        addRagged(
                out,
                "id",
                Dtype.U8,
                members.ids().stream().map(id -> id.getBytes(UTF_8)).toList(),
                id -> id.length,
                TensorWriter.Values::putBytes);
        return out.toBytes(metadata("members", members.type()));
    }

    public static Part decode(byte[] payload) {
        TensorReader in = TensorReader.of(payload);
        int index = (int) in.metadata().get("index").count();
        int[] rows = ints(in, "row");
        return switch (in.metadata().get("kind").text()) {
            case "rows" -> new Part.Rows(index, decodeRows(in, rows), in.has("x_mix") ? bytes(in, "x_mix") : null);
            case "edges" -> {
                int[] totals = ints(in, "total");
                int[] all = ints(in, "edges");
                List<int[]> edges = cut(in, "edges", (from, to) -> Arrays.copyOfRange(all, from, to));
                yield new Part.Edges(
                        index,
                        IntStream.range(0, rows.length)
                                .mapToObj(at -> new Inflow(rows[at], totals[at], edges.get(at)))
                                .toList());
            }
            default -> {
                byte[] all = bytes(in, "id");
                yield new Part.Members(
                        index, cut(in, "id", (from, to) -> new String(all, from, to - from, UTF_8)), rows);
            }
        };
    }

    private static List<Row> decodeRows(TensorReader in, int[] ids) {
        int[] sizes = ints(in, "size");
        int[] trains = ints(in, "train");
        List<float[]> means = floatRows(in, "x");
        List<float[]> deviations = floatRows(in, "x_std");
        List<float[]> shares = floatRows(in, "y");
        return IntStream.range(0, ids.length)
                .mapToObj(at ->
                        new Row(ids[at], sizes[at], trains[at] != 0, means.get(at), deviations.get(at), shares.get(at)))
                .toList();
    }

    private static <T> void addRagged(
            TensorWriter out,
            String name,
            Dtype dtype,
            List<T> items,
            ToIntFunction<T> length,
            BiConsumer<TensorWriter.Values, T> writer) {
        int[] lengths = items.stream().mapToInt(length).toArray();
        out.addInts(name + "_length", lengths);
        out.add(
                name,
                dtype,
                values -> items.forEach(item -> writer.accept(values, item)),
                Arrays.stream(lengths).asLongStream().sum());
    }

    private static List<float[]> floatRows(TensorReader in, String name) {
        TensorReader.Tensor tensor = in.get(name, Dtype.F32);
        return cut(in, name, (from, to) -> {
            float[] row = new float[to - from];
            tensor.readFloats(from, row, row.length);
            return row;
        });
    }

    private static <T> List<T> cut(TensorReader in, String name, Parallel.RangeFunction<T> slice) {
        List<T> slices = new ArrayList<>();
        int from = 0;
        for (int length : ints(in, name + "_length")) {
            slices.add(slice.apply(from, from + length));
            from += length;
        }
        return slices;
    }

    private static byte[] bytes(TensorReader in, String name) {
        int[] codes = ints(in, name);
        byte[] bytes = new byte[codes.length];
        for (int at = 0; at < bytes.length; at++) {
            bytes[at] = (byte) codes[at];
        }
        return bytes;
    }

    private static int[] ints(TensorReader in, String name) {
        return in.get(name, Dtype.I32, Dtype.U8, Dtype.BOOL).readInts();
    }

    private static Map<String, String> metadata(String kind, int index) {
        return Map.of("kind", kind, "index", Integer.toString(index));
    }
}
