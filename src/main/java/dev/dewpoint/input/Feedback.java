package dev.dewpoint.input;

import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import java.util.function.Consumer;

/**
 * Where the reading of an input tells its user how it goes.
 *
 * @param badLines throws to end the reading, or returns to have the line left out
 * @param notes gets lines that are worth knowing, and no fault
 */
public record Feedback(Progress progress, Consumer<Refusal> badLines, Consumer<String> notes) {
    /** For a second reading, whose findings the first has told. */
    public Feedback progressOnly() {
        return new Feedback(progress, line -> {}, note -> {});
    }
}
