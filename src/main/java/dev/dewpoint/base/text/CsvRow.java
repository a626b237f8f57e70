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
 * @param quoted which cells were in quotes, by which some programs tell text from a missing value
 */
public record CsvRow(long line, List<String> cells, BitSet quoted) {
    private static final int MAX_CELLS = 1 << 20;
    private static final int MAX_CHARS = 64 << 20;

    public String get(int column) {
        return cells.get(column);
    }

    public int size() {
        return cells.size();
    }

    static final class Builder extends AbstractBaseCsvCallbackHandler<CsvRow> {
        private List<String> cells = new ArrayList<>();
        private BitSet quoted = new BitSet();
        private int chars;

        @Override
        protected void handleBegin(long line) {
            cells = new ArrayList<>(cells.size());
            quoted = new BitSet();
            chars = 0;
        }

        @Override
        protected void handleField(int column, char[] buffer, int from, int length, boolean inQuotes) {
            chars += length;
            if (column >= MAX_CELLS || chars > MAX_CHARS) {
                throw new CsvParseException("the record is too long");
            }
            cells.add(new String(buffer, from, length));
            if (inQuotes) {
                quoted.set(column);
            }
        }

        @Override
        protected void handleEmpty() {
            cells.add("");
        }

        @Override
        protected CsvRow buildRecord() {
            return new CsvRow(getStartingLineNumber(), cells, quoted);
        }
    }
}
