package dev.dewpoint.core.epoch;

import dev.dewpoint.core.store.Store;

/** What a shard needs of its surroundings. All calls come from one thread, and take effect together or not at all. */
public interface Ports extends Store {
    enum Output {
        SNAPSHOTS,
        MEMBERS
    }

    /** Sends a message to another shard's {@link ShardHost#receive}. One sender's messages arrive in order. */
    void send(int shard, byte[] message);

    void publish(Output output, String key, byte[] value);

    /** Publishes the report of a rejected record. */
    void reject(byte[] report);

    /** Asks for the calls so far to take effect soon, because someone waits for them. */
    void commitSoon();

    /** Says how far the shard has come in loading its checkpoint. */
    void loading(long reads);
}
