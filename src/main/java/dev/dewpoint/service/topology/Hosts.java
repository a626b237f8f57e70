package dev.dewpoint.service.topology;

import dev.dewpoint.core.epoch.ShardHost;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** The shards that run in this process, by the Streams thread that drives them. */
final class Hosts {
    private final Map<ShardHost, Thread> threads = new ConcurrentHashMap<>();

    private final Restores restores = new Restores();
    private final AtomicBoolean started = new AtomicBoolean();

    Restores restores() {
        return restores;
    }

    void add(ShardHost host) {
        threads.put(host, Thread.currentThread());
        started.set(true);
    }

    /** Whether a shard has started since the last call. */
    boolean takeStart() {
        return started.getAndSet(false);
    }

    void remove(ShardHost host) {
        threads.remove(host);
    }

    /** For how long none of the calling thread's shards needs it. */
    long quietNanos() {
        long quiet = Long.MAX_VALUE;
        for (Map.Entry<ShardHost, Thread> entry : threads.entrySet()) {
            if (entry.getValue().equals(Thread.currentThread())) {
                quiet = Math.min(quiet, entry.getKey().quietNanos());
            }
        }
        return quiet;
    }
}
