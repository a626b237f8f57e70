package dev.dewpoint.core.epoch;

import dev.dewpoint.core.sample.ShardPort;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The shards that run in this process. Their letters to each other need not pass through Kafka. */
public final class Relay {
    private final Map<Integer, Link> links = new ConcurrentHashMap<>();

    /** Null where the shard is not here. */
    public @Nullable ShardPort port(int shard) {
        Link link = links.get(shard);
        return link == null ? null : link.gate();
    }

    void add(Link link) {
        links.put(link.self(), link);
    }

    void remove(Link link) {
        links.remove(link.self(), link);
    }

    @Nullable
    Link find(int shard) {
        return links.get(shard);
    }

    boolean hasSeveral() {
        return links.size() > 1;
    }
}
