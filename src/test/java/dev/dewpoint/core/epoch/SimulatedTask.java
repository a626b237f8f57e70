package dev.dewpoint.core.epoch;

import dev.dewpoint.base.io.Tree;
import dev.dewpoint.testing.MemoryStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** One shard's task as Kafka Streams runs it: reads, writes and sends take effect at a commit, or never. */
final class SimulatedTask implements Ports {
    final List<byte[]> inbox = new ArrayList<>();
    final MemoryStore committed = new MemoryStore();

    private final Simulation simulation;
    private final int shard;
    private final Map<String, byte[]> writes = new HashMap<>();
    private final List<Runnable> outputs = new ArrayList<>();
    int committedPosition;
    int loads;

    /** Until it crashes, which is its start elsewhere. */
    boolean away;

    private int position;
    private ShardHost host;

    SimulatedTask(Simulation simulation, int shard) {
        this.simulation = simulation;
        this.shard = shard;
        host = newHost();
    }

    boolean isIdle() {
        return position == inbox.size() && host.quietNanos() == Long.MAX_VALUE && outputs.isEmpty() && writes.isEmpty();
    }

    void receive() {
        if (position < inbox.size()) {
            host.receive(position, inbox.get(position++));
            awaitWorker();
        }
    }

    void pump(int requests) {
        int[] left = {requests};
        host.pump(() -> --left[0] > 0 && !host.isWorking());
        awaitWorker();
    }

    void commit() {
        writes.forEach(committed::put);
        writes.clear();
        committedPosition = position;
        outputs.forEach(Runnable::run);
        outputs.clear();
    }

    void crash() {
        away = false;
        stop();
        writes.clear();
        outputs.clear();
        position = committedPosition;
        host = newHost();
    }

    void stop() {
        host.close();
    }

    @Override
    public List<byte[]> getAll(List<String> keys) {
        return keys.stream()
                .map(key -> writes.containsKey(key) ? writes.get(key) : committed.get(key))
                .toList();
    }

    @Override
    public void put(String key, byte[] value) {
        writes.put(key, value);
    }

    @Override
    public void send(int receiver, byte[] message) {
        outputs.add(() -> simulation.task(receiver).inbox.add(message));
    }

    @Override
    public void publish(Output output, String key, byte[] value) {
        outputs.add(() -> simulation.published(output, key, value));
    }

    @Override
    public void reject(byte[] report) {
        outputs.add(() -> simulation.reports.add(Tree.parseJson(report, 0, report.length)));
    }

    @Override
    public void commitSoon() {}

    @Override
    public void loading(long reads) {
        loads += reads == 1 ? 1 : 0;
    }

    private ShardHost newHost() {
        return new ShardHost(simulation.setup(shard), shard, this);
    }

    boolean isWorking() {
        return host.isWorking();
    }

    private void awaitWorker() {
        // Twice in a row, as one worker may wake another that has just been looked at.
        for (int quiet = 0; quiet < 2; quiet++) {
            if (simulation.isWorking()) {
                quiet = -1;
                LockSupport.parkNanos(10_000);
            }
        }
    }
}
