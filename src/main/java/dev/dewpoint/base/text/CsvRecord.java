package dev.dewpoint.base.text;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * One record of a CSV file.
 *
 * @param line on which it starts
 * @param quoted which fields were in quotes, by which some programs tell text from a missing value
 */
public record CsvRecord(long line, List<String> fields, BitSet quoted) {
    private static final int MAX_FIELDS = 1 << 20;
    private static final int MAX_CHARS = 64 << 20;

    public String get(int column) {
        return fields.get(column);
    }

    public int size() {
        return fields.size();
    }

    static final class Builder extends AbstractBaseCsvCallbackHandler<CsvRecord> {
        private List<String> fields = new ArrayList<>();
        private BitSet quoted = new BitSet();
        private int chars;

        @Override
        protected void handleBegin(long line) {
            fields = new ArrayList<>(fields.size());
            quoted = new BitSet();
            chars = 0;
        }

        @Override
        protected void handleField(int column, char[] buffer, int from, int length, boolean inQuotes) {
            chars += length;
            if (column >= MAX_FIELDS || chars > MAX_CHARS) {
                throw new CsvParseException("the record is too long");
            }
            fields.add(new String(buffer, from, length));
            if (inQuotes) {
                quoted.set(column);
            }
        }

        @Override
        protected void handleEmpty() {
            fields.add("");
        }

        @Override
        protected CsvRecord buildRecord() {
            return new CsvRecord(getStartingLineNumber(), fields, quoted);
        }
    }
}
