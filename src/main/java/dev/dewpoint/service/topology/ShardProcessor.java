package dev.dewpoint.service.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.core.epoch.Ports;
import dev.dewpoint.core.epoch.Setup;
import dev.dewpoint.core.epoch.ShardHost;
import dev.dewpoint.kafka.Topics;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Drives one {@link ShardHost} from a Streams task, and lends it the task's store and topics. */
final class ShardProcessor implements Processor<byte[], byte[], byte[], byte[]>, Ports {
    /** Far below the transaction timeout, and short enough for input to be read meanwhile. */
    private static final long PUMP_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Setup setup;
    private final Hosts hosts;
    private ProcessorContext<byte[], byte[]> context;
    private KeyValueStore<String, byte[]> store;
    private ShardHost host;
    private @Nullable Cancellable punctuator;

    ShardProcessor(Setup setup, Hosts hosts) {
        this.setup = setup;
        this.hosts = hosts;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        this.context = context;
        store = context.getStateStore(Topics.STORE);
        host = new ShardHost(setup, context.taskId().partition(), this);
        hosts.add(host);
        punctuator = null;
        reschedule();
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        host.receive(context.recordMetadata().orElseThrow().offset(), record.value());
        reschedule();
    }

    @Override
    public void close() {
        // Streams also closes a processor that it never got to initialise.
        if (host != null) {
            hosts.remove(host);
            host.close();
        }
        unschedule();
    }

    @Override
    public List<byte @Nullable []> getAll(List<String> keys) {
        return keys.stream().map(store::get).toList();
    }

    @Override
    public void put(String key, byte @Nullable [] value) {
        store.put(key, value);
    }

    @Override
    public void send(int shard, byte[] message) {
        context.forward(ServiceTopology.toShard(shard, message), ServiceTopology.EXCHANGE_OUT);
    }

    @Override
    public void publish(Output output, String key, byte[] value) {
        String sink = output == Output.MEMBERS ? ServiceTopology.MEMBERS_OUT : ServiceTopology.SNAPSHOTS_OUT;
        context.forward(new Record<>(key.getBytes(UTF_8), value, System.currentTimeMillis()), sink);
    }

    @Override
    public void reject(byte[] report) {
        context.forward(
                new Record<byte[], byte[]>(null, report, System.currentTimeMillis()), ServiceTopology.REJECTED_OUT);
    }

    @Override
    public void commitSoon() {
        context.commit();
    }

    @Override
    public void loading(long reads) {
        hosts.restores().reached(context.taskId(), reads);
    }

    private void pump(long timestamp) {
        long start = System.nanoTime();
        host.pump(() -> System.nanoTime() - start < PUMP_NANOS);
        reschedule();
    }

    /** A punctuator runs only while there is work, as each run calls for a commit. */
    private void reschedule() {
        if (host.quietNanos() == Long.MAX_VALUE) {
            unschedule();
        } else if (punctuator == null) {
            punctuator = context.schedule(Duration.ofMillis(1), PunctuationType.WALL_CLOCK_TIME, this::pump);
        }
    }

    private void unschedule() {
        if (punctuator != null) {
            punctuator.cancel();
            punctuator = null;
        }
    }
}
