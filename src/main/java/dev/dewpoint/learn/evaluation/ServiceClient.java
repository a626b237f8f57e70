package dev.dewpoint.learn.evaluation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.ServiceAddress;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.core.sample.TooLarge;
import dev.dewpoint.kafka.Cluster;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import org.slf4j.LoggerFactory;

/** Posts to a running service, and waits out its restarts and rebalances. */
public final class ServiceClient {
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final int TRIES_PER_WARNING = 30;
    private static final int CAUSE_BYTES = 300;
    private static final String ADVICE = "; name the service's status page with --url";

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5))
            .build();
    private final ServiceAddress address;
    private final Future<?> stop;
    private boolean hasAnswered;

    /** Once {@code stop} is done, a call is cancelled. */
    public ServiceClient(ServiceAddress address, Future<?> stop) {
        this.address = address;
        this.stop = stop;
    }

    byte[] post(String path, Map<String, Object> json) {
        HttpRequest request = HttpRequest.newBuilder(address.resolve(path))
                .header("Authorization", address.authorization())
                .timeout(Duration.ofMinutes(1))
                .POST(HttpRequest.BodyPublishers.ofString(Tree.toJson(json)))
                .build();
        try {
            return untilAnswered(request);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    Refusal notTheService(String why) {
        return new Refusal(address + " " + why + ADVICE);
    }

    private byte[] untilAnswered(HttpRequest request) throws InterruptedException {
        Instant deadline = Instant.now().plus(Cluster.PATIENCE);
        for (int tries = 1; !stop.isDone(); tries++) {
            String obstacle;
            try {
                HttpResponse<byte[]> reply = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
                hasAnswered = true;
                if (reply.statusCode() == 200) {
                    return reply.body();
                }
                obstacle = passingCause(reply);
            } catch (IOException e) {
                obstacle = "does not answer";
                // One that has never answered is more likely elsewhere than restarting.
                if (!hasAnswered && Instant.now().isAfter(deadline)) {
                    throw notTheService(obstacle);
                }
            }
            if (tries % TRIES_PER_WARNING == 5) {
                LoggerFactory.getLogger(ServiceClient.class).warn("Waiting for {}, which {}", address, obstacle);
            }
            Thread.sleep(PAUSE.toMillis());
        }
        throw new CancellationException();
    }

    /** Throws where asking again would not help. */
    private String passingCause(HttpResponse<byte[]> reply) {
        String text = new String(reply.body(), 0, Math.min(CAUSE_BYTES, reply.body().length), UTF_8);
        String cause = "says " + reply.statusCode() + ": "
                + text.replaceAll("\\p{Cc}+", " ").strip();
        return switch (reply.statusCode()) {
            case 429, 502, 503, 504 -> cause;
            case 401 -> throw new Refusal(address + " wants its token; set DEWPOINT_HTTP_TOKEN to it");
            case 400, 403, 500 -> throw new Refusal(address + " " + cause);
            case 413 -> throw new TooLarge(address + " " + cause);
            default -> throw notTheService("serves no samples (status " + reply.statusCode() + ")");
        };
    }
}
