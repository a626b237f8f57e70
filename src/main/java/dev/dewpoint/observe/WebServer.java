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
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Answers a few paths over HTTP. */
public final class WebServer implements AutoCloseable {
    private final HttpServer server;
    private final Map<String, Supplier<Reply>> routes = new ConcurrentHashMap<>();

    // With the server's own single thread, one slow client would hold up the probes.
    private final ExecutorService threads = Executors.newCachedThreadPool();

    public record Reply(int code, String type, byte[] body) {
        public static Reply text(int code, String text) {
            return new Reply(code, "text/plain; charset=utf-8", (text + "\n").getBytes(UTF_8));
        }

        public static Reply json(Object value) {
            return new Reply(200, "application/json", (Tree.toJson(value) + "\n").getBytes(UTF_8));
        }
    }

    /** Takes the port at once, so that a clash is found before anything else has started. Port 0 takes any free one. */
    public WebServer(String host, int port) throws IOException {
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
        server.createContext("/", this::answer);
    }

    public String address() {
        return "http://" + server.getAddress().getHostString() + ":"
                + server.getAddress().getPort();
    }

    public void open(String path, Supplier<Reply> route) {
        routes.put(path, route);
    }

    public void start() {
        server.start();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            Supplier<Reply> route = routes.get(exchange.getRequestURI().getPath());
            Reply reply = route == null
                    ? Reply.text(404, "not found; try " + String.join(", ", new TreeSet<>(routes.keySet())))
                    : route.get();
            boolean headOnly = exchange.getRequestMethod().equals("HEAD");
            exchange.getResponseHeaders().set("Content-Type", reply.type());
            exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            exchange.sendResponseHeaders(reply.code(), headOnly ? -1 : reply.body().length);
            if (!headOnly) {
                exchange.getResponseBody().write(reply.body());
            }
        }
    }
}
