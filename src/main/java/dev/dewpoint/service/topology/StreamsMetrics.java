package dev.dewpoint.service.topology;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;

/** Binds the metrics of Kafka Streams, its clients and its RocksDB stores, and does so anew after each rebalance. */
final class StreamsMetrics implements AutoCloseable {
    private final KafkaStreams streams;
    private final AtomicBoolean outdated = new AtomicBoolean(true);
    private @Nullable KafkaStreamsMetrics bound;

    StreamsMetrics(KafkaStreams streams) {
        this.streams = streams;
        // The binder by itself looks for tasks that came or went only once a minute.
        streams.setStateListener((state, before) -> outdated.set(true));
    }

    synchronized void update(MeterRegistry registry) {
        if (outdated.getAndSet(false)) {
            close();
            bound = new KafkaStreamsMetrics(streams);
            bound.bindTo(registry);
        }
    }

    @Override
    public synchronized void close() {
        if (bound != null) {
            bound.close();
        }
    }
}
