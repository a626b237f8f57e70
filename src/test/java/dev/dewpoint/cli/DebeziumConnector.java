package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The Debezium engine, which produces the changes of a PostgreSQL to topics that start with a prefix. */
final class DebeziumConnector implements AutoCloseable {
    private final List<String> values = new CopyOnWriteArrayList<>();
    private final Set<String> topics = ConcurrentHashMap.newKeySet();
    private final DebeziumEngine<ChangeEvent<String, String>> engine;

    DebeziumConnector(
            Postgres postgres, String prefix, Map<String, String> further, KafkaProducer<byte[], byte[]> producer) {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                "database.hostname", "127.0.0.1",
                "database.port", Integer.toString(postgres.port),
                "database.user", "test",
                "database.dbname", "postgres",
                "plugin.name", "pgoutput",
                "skipped.operations", "none"));
        List.of("name", "topic.prefix", "slot.name", "publication.name").forEach(key -> settings.put(key, prefix));
        settings.putAll(further);
        engine = DebeziumEngine.create(Json.class)
                .using(settings)
                .notifying(change -> {
                    var unused = producer.send(
                            new ProducerRecord<>(change.destination(), bytes(change.key()), bytes(change.value())));
                    // A new partition may refuse the first batch and take the second, and then never takes the first.
                    if (topics.add(change.destination())) {
                        producer.flush();
                    }
                    values.add(String.valueOf(change.value()));
                })
                .build();
        new Thread(engine).start();
    }

    /** Those of the records that it has given to the producer. */
    List<String> values() {
        return values;
    }

    @Override
    public void close() throws IOException {
        engine.close();
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
