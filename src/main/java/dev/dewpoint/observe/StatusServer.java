package dev.dewpoint.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.dewpoint.io.ConfigRefusal;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.io.Tree;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Answers {@code /healthz}, {@code /readyz} and {@code /status}. */
public final class StatusServer implements AutoCloseable {
    private static final String TEXT = "text/plain; charset=utf-8";

    private final HttpServer server;

    // With the server's own single thread, one slow client would hold up the probes.
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** Takes the port at once, so that a clash is found before anything else has started. Port 0 takes any free one. */
    public StatusServer(String host, int port) throws IOException {
        InetSocketAddress address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw new ConfigRefusal("--http-host: " + Refusal.quote(host) + " is not a known host");
        }
        try {
            server = HttpServer.create(address, 0);
        } catch (BindException e) {
            throw new Refusal("cannot listen on " + host + ":" + port + " (" + e.getMessage()
                    + "); choose another with --http-port");
        }
        server.setExecutor(threads);
    }

    public String address() {
        return "http://" + server.getAddress().getHostString() + ":"
                + server.getAddress().getPort();
    }

    public void serve(Observed service) {
        server.createContext("/", exchange -> {
            try (exchange) {
                switch (exchange.getRequestURI().getPath()) {
                    case "/healthz" -> probe(exchange, service.isHealthy(), service);
                    case "/readyz" -> probe(exchange, service.isReady(), service);
                    case "/status" -> reply(exchange, 200, "application/json", Tree.toJson(status(service)));
                    default -> reply(exchange, 404, TEXT, "not found; try /status, /healthz or /readyz");
                }
            }
        });
        server.start();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private static Map<String, Object> status(Observed service) {
        Map<String, Object> status = StatusReport.of(service.name(), service.newest(), service.lag());
        status.put("state", service.state());
        return status;
    }

    private static void probe(HttpExchange exchange, boolean good, Observed service) throws IOException {
        reply(
                exchange,
                good ? 200 : 503,
                TEXT,
                good ? "ok" : service.state() + (service.newest() == null ? ", with no snapshot yet" : ""));
    }

    private static void reply(HttpExchange exchange, int code, String type, String text) throws IOException {
        byte[] body = (text + "\n").getBytes(UTF_8);
        boolean headOnly = exchange.getRequestMethod().equals("HEAD");
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        exchange.sendResponseHeaders(code, headOnly ? -1 : body.length);
        if (!headOnly) {
            exchange.getResponseBody().write(body);
        }
    }
}
