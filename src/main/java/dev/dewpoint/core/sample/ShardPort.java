package dev.dewpoint.core.sample;

import java.util.function.Supplier;

/** The way to one shard's {@link Gate}, in this process or another. */
public interface ShardPort {
    /** Takes a {@link Question} as {@link GraphReader} writes it. */
    Answer ask(byte[] question);

    /** The same. One in another process is asked in the background. */
    default Supplier<Answer> askAhead(byte[] question) {
        return () -> ask(question);
    }
}
