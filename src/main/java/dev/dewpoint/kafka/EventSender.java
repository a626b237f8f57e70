package dev.dewpoint.kafka;

import dev.dewpoint.base.io.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Produces events to the events topic, and knows whether the broker has them all. */
public final class EventSender implements AutoCloseable {
    /** Leaves room for a record's framing within a broker's default limit of 1 MiB. */
    public static final int MAX_RECORD_BYTES = 1_040_000;

    private final KafkaProducer<byte[], byte[]> producer;
    private final String topic;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final Callback noteFailure = (metadata, e) -> {
        if (e != null) {
            failure.compareAndSet(null, e);
        }
    };
    private long sent;

    /**
     * An event as Kafka carries it.
     *
     * @param leader the key of the record whose partition this one must share, if any
     * @param events how many nodes, edges and labels it stands for
     */
    public record Keyed(byte[] key, byte[] value, byte @Nullable [] leader, int events) {
        public Keyed(byte[] key, byte[] value) {
            this(key, value, null, 1);
        }

        public Keyed {
            if (key.length + value.length > MAX_RECORD_BYTES) {
                throw new Refusal("the event takes " + (key.length + value.length) + " bytes, and a Kafka record holds "
                        + MAX_RECORD_BYTES);
            }
        }
    }

    public EventSender(Cluster cluster) {
        cluster.createEventsTopic();
        producer = cluster.producer();
        topic = cluster.topics().events();
    }

    public void send(Keyed event) {
        check();
        // As the producer itself places the leader.
        Integer partition = event.leader() == null
                ? null
                : Utils.toPositive(Utils.murmur2(event.leader()))
                        % producer.partitionsFor(topic).size();
        var unused = producer.send(new ProducerRecord<>(topic, partition, event.key(), event.value()), noteFailure);
        sent += event.events();
    }

    /** Sends at most {@code perSecond} events a second, and then does as {@link #flush}. */
    public long sendAll(RecordSource source, double perSecond) throws IOException {
        Throttle throttle = new Throttle(perSecond);
        try {
            source.emit(event -> {
                for (int left = event.events(); left > 0; left--) {
                    throttle.await();
                }
                send(event);
            });
        } catch (Refusal e) {
            throw new Refusal(
                    e.getMessage() + "; the first " + flush() + " events were sent, and sending them again is safe");
        }
        return flush();
    }

    /** Returns, with their number, once the broker has acknowledged every event so far. */
    public long flush() {
        producer.flush();
        check();
        return sent;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    private void check() {
        Exception cause = failure.get();
        if (cause != null) {
            throw new Refusal(
                    "the broker did not take every event, and sending them again is safe: " + cause.getMessage());
        }
    }
}
