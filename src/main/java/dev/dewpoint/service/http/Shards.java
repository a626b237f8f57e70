package dev.dewpoint.service.http;

import dev.dewpoint.config.Config;
import dev.dewpoint.core.sample.ShardPort;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The shards of a service, wherever they run, as one instance sees them just now. */
public interface Shards {
    /** The one in force. */
    Config config();

    String lineage();

    /** Where this instance keeps its state, and may keep scratch files. */
    Path folder();

    /** Null where it does not run in this process. */
    @Nullable
    ShardPort here(int shard);

    /** The HOST:PORT of the instance that has it; null where that is not known. */
    @Nullable
    String instanceOf(int shard);
}
