package dev.dewpoint.learn.evaluation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.io.ServiceAddress;
import dev.dewpoint.service.http.Reply;
import dev.dewpoint.service.http.WebServer;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class ServiceClientTest {
    @Test
    void itAsksABusyServiceAgainUntilItIsStopped() throws Exception {
        CompletableFuture<Boolean> stop = new CompletableFuture<>();
        Iterator<Integer> codes = List.of(503, 200).iterator();
        try (WebServer server = new WebServer(WebServer.Place.loopback(0))) {
            server.guard("/recovering", () -> Reply.text(codes.next(), "more: " + codes.hasNext()));
            server.guard("/busy", () -> {
                stop.complete(true);
                return Reply.text(429, "busy");
            });
            server.start();
            ServiceClient client = new ServiceClient(new ServiceAddress(server.address(), ""), stop);

            assertThat(client.post("/recovering", Map.of())).asString(UTF_8).isEqualTo("more: false\n");
            assertThatThrownBy(() -> client.post("/sample", Map.of()))
                    .hasMessageContaining("serves no samples (status 404)");
            assertThatThrownBy(() -> client.post("/busy", Map.of())).isInstanceOf(CancellationException.class);
        }
    }
}
