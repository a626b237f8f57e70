package dev.dewpoint.input.datasets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.IdList;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.List;

/** The ids that an export has for its rows. */
public final class FileIds {
    /** A character takes up to three. */
    private static final int MAX_BYTES = 3 * Event.MAX_ID_CHARS;

    private FileIds() {}

    public static boolean areIn(TensorReader file, String type) {
        return file.has("id/" + type);
    }

    /** By row. Refuses ids that no event could have, or that would make one node of two rows. */
    public static List<String> read(TensorReader file, String type, int rows) {
        int[] lengths =
                file.get("id_length/" + type, Dtype.I32, Dtype.I64).shaped(rows).readInts(0, rows, 1, MAX_BYTES);
        TensorReader.Tensor text = file.get("id/" + type, Dtype.U8).mapped();
        if (text.shaped(-1).side(0) != Arrays.stream(lengths).asLongStream().sum()) {
            throw text.refusal("is not as long as id_length/" + type + " says");
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        IdList ids = new IdList();
        long position = 0;
        for (int length : lengths) {
            try {
                ids.add(Event.checkedId(
                        decoder.decode(text.readBytes(position, length)).toString(), "id"));
            } catch (CharacterCodingException e) {
                throw text.refusal("the id of row " + ids.size() + " is not UTF-8");
            } catch (Refusal e) {
                throw e.at("id/" + type + ", row " + ids.size());
            }
            position += length;
        }
        int[] order = ids.rowOrder();
        for (int at = 1; at < order.length; at++) {
            if (ids.get(order[at]).equals(ids.get(order[at - 1]))) {
                throw text.refusal("has " + Refusal.quote(ids.get(order[at])) + " twice");
            }
        }
        return ids;
    }
}
