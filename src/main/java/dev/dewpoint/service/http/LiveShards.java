package dev.dewpoint.service.http;

import dev.dewpoint.config.Config;
import dev.dewpoint.core.sample.Edition;
import dev.dewpoint.core.sample.ShardPort;
import dev.dewpoint.core.sample.Unavailable;
import dev.dewpoint.snapshot.Manifest;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ways to all shards, for one request.
 *
 * @param newest the snapshot that was visible when the request came
 */
record LiveShards(
        Config config,
        String lineage,
        List<ShardPort> ports,
        @Nullable Manifest newest) {
    static LiveShards of(@Nullable Manifest newest, Shards now, String token, Executor threads) {
        List<ShardPort> ports = IntStream.range(0, now.config().partitions())
                .mapToObj(shard -> {
                    ShardPort here = now.here(shard);
                    String instance = here == null ? now.instanceOf(shard) : "";
                    if (instance == null) {
                        throw new Unavailable("shard " + shard + " is starting, or moving to another instance");
                    }
                    return here == null ? new RemoteShard(instance, shard, token, threads) : here;
                })
                .toList();
        return new LiveShards(now.config(), now.lineage(), ports, newest);
    }

    /** Refuses a graph that is behind that snapshot. */
    void checkCurrent(Edition edition) {
        if (newest != null && edition.epoch() < newest.header().epoch()) {
            throw new Unavailable("the shards have moved to other instances");
        }
    }
}
