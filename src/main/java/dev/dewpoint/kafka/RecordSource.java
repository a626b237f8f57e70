package dev.dewpoint.kafka;

import java.io.IOException;
import java.util.function.Consumer;

/** An input that has been checked as far as it can be. {@link RecordSources} makes them. */
public interface RecordSource {
    /** Gives every record to {@code sink}, in the order in which they are to be sent. */
    void emit(Consumer<EventSender.Keyed> sink) throws IOException;
}
