package dev.dewpoint.bench;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.events.EventParser;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EmbeddedBroker;
import dev.dewpoint.kafka.EventSender;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/** The yardstick for backfill and start-up: an exactly-once topology that only parses events and forwards them. */
public final class BareTopology {
    static final String DONE = "forwarded all";

    private BareTopology() {}

    /** Takes a config, and then either a broker, or a folder in which to start one and send it an event. */
    public static void main(String[] args) throws Exception {
        Config config = ConfigSource.ofFile(Path.of(args[0])).resolve();
        boolean embedded = Files.isDirectory(Path.of(args[1]));
        String bootstrap = embedded ? new EmbeddedBroker(Path.of(args[1]), 0).bootstrap() : args[1];
        Cluster cluster = new Cluster(config, bootstrap, Duration.ofSeconds(30));
        if (embedded) {
            try (EventSender sender = new EventSender(cluster)) {
                byte[] event =
                        new EventWriter(config.schema()).value(new Event.Label("0", new int[0], Split.TRAIN, true));
                sender.send(new EventSender.Keyed(event, event));
                sender.flush();
            }
        }
        long total = cluster.ends(cluster.inputTopics()).sum();
        EventParser parser = new EventParser(config.schema());
        AtomicLong forwarded = new AtomicLong();
        CountDownLatch done = new CountDownLatch(1);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.topics().events(), Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
                .peek((key, value) -> {
                    parser.parse(value, 0, value.length);
                    if (forwarded.incrementAndGet() == total) {
                        done.countDown();
                    }
                })
                .to("bare.out", Produced.with(Serdes.ByteArray(), Serdes.ByteArray()));
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "application.id",
                "bare",
                "bootstrap.servers",
                bootstrap,
                "processing.guarantee",
                "exactly_once_v2",
                "producer.batch.size",
                256 * 1024));
        new KafkaStreams(builder.build(), settings).start();
        done.await();
        try (KafkaConsumer<byte[], byte[]> consumer = cluster.consumer()) {
            consumer.assign(List.of(new TopicPartition("bare.out", 0)));
            while (consumer.poll(Duration.ofMillis(100)).isEmpty()) {
                Thread.onSpinWait();
            }
        }
        System.out.println(DONE);
        Runtime.getRuntime().halt(0);
    }
}
