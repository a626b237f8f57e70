package dev.dewpoint.service.http;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.core.sample.Answer;
import dev.dewpoint.core.sample.Sample;
import dev.dewpoint.core.sample.SampleRequest;
import dev.dewpoint.core.sample.ShardPort;
import dev.dewpoint.core.sample.Unavailable;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Serves the live graph: samples and the whole of it to users, and its own shards to the other instances. */
public final class SampleRoutes implements AutoCloseable {
    static final int MAX_REQUEST_BYTES = 32 << 20;
    static final int MAX_AT_ONCE = 64;
    private static final int MAX_QUESTION_BYTES = 256 << 20;
    private static final int MIB_BITS = 20;

    private final Supplier<Shards> shards;
    private final Observed service;
    private final String token;
    private final MeterRegistry metrics;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Semaphore requests = new Semaphore(MAX_AT_ONCE);

    /** A reply is held whole, so that a slow client keeps no round waiting. */
    private final long maxReplyBytes =
            Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 4);

    private final Semaphore heldMebibytes =
            new Semaphore((int) (Runtime.getRuntime().maxMemory() / 3 >> MIB_BITS));

    public SampleRoutes(
            WebServer server, Supplier<Shards> shards, Observed service, String token, MeterRegistry metrics) {
        this.shards = shards;
        this.service = service;
        this.token = token;
        this.metrics = metrics;
        server.guard("/sample", measured("sample", only("POST", this::sample)));
        server.guard(
                "/graph",
                measured(
                        "graph",
                        only(
                                "GET",
                                new GraphRoute(this::live, () -> shards.get().folder(), service))));
        server.guard(RemoteShard.PATH, only("POST", this::answerInstance));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private Reply sample(Request request) throws IOException {
        if (!requests.tryAcquire()) {
            return Reply.text(429, MAX_AT_ONCE + " samples are under way on this instance, which is its limit")
                    .with("Retry-After", "1");
        }
        Holding holding = new Holding();
        boolean handedOver = false;
        try {
            SampleRequest wanted = SampleRequest.parse(request.body(MAX_REQUEST_BYTES));
            LiveShards now = live();
            Sample sample = new Sample(now.config(), now.lineage(), now.ports(), wanted, holding);
            now.checkCurrent(sample.edition());
            handedOver = true;
            return Reply.bytes(sample.bytes(), sample::writeTo, sample::close).then(holding::release);
        } finally {
            if (!handedOver) {
                holding.release();
            }
        }
    }

    private Reply answerInstance(Request request) throws IOException {
        ShardPort port =
                request.query().matches("\\d{1,2}") ? shards.get().here(Integer.parseInt(request.query())) : null;
        if (port == null) {
            throw new Unavailable("that shard is not here");
        }
        Answer answer = port.ask(request.body(MAX_QUESTION_BYTES));
        return Reply.bytes(
                answer.size(),
                channel -> {
                    for (ByteBuffer piece : answer.slice(0, answer.size())) {
                        channel.write(piece);
                    }
                },
                answer::close);
    }

    private LiveShards live() {
        return LiveShards.of(service.newest(), shards.get(), token, threads);
    }

    private static WebServer.Route only(String method, WebServer.Route route) {
        return request -> {
            try {
                return request.method().equals(method)
                        ? route.answer(request)
                        : Reply.text(405, "use " + method).with("Allow", method);
            } catch (Refusal e) {
                return Reply.refusing(e);
            }
        };
    }

    private WebServer.Route measured(String name, WebServer.Route route) {
        Timer seconds = Timer.builder("dewpoint.read")
                .description("Time from a request for the live graph to the last byte of a good reply")
                .tag("route", name)
                .serviceLevelObjectives(LongStream.of(1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(metrics);
        Counter bytes = Counter.builder("dewpoint.read.bytes")
                .description("Bytes of good replies")
                .tag("route", name)
                .register(metrics);
        IntFunction<Counter> replies = code -> Counter.builder("dewpoint.read.requests")
                .description("Requests for the live graph, by the status of the reply")
                .tags("route", name, "code", Integer.toString(code))
                .register(metrics);
        var unused = replies.apply(200);
        return request -> {
            long start = System.nanoTime();
            Reply reply = route.answer(request);
            replies.apply(reply.code()).increment();
            return reply.code() != 200
                    ? reply
                    : reply.then(() -> {
                        seconds.record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
                        bytes.increment((double) reply.length());
                    });
        };
    }

    /** One request's share of the limits. */
    private final class Holding implements Sample.Allowance {
        private int mebibytes;

        @Override
        public long maxBytes() {
            return maxReplyBytes;
        }

        @Override
        public void claim(long bytes) {
            if (!heldMebibytes.tryAcquire((int) (bytes >> MIB_BITS))) {
                throw new Unavailable("the samples that are under way take all the memory that they may");
            }
            mebibytes = (int) (bytes >> MIB_BITS);
        }

        void release() {
            heldMebibytes.release(mebibytes);
            requests.release();
        }
    }
}
