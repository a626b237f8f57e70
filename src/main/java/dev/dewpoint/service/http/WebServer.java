package dev.dewpoint.service.http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Refusal;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a few paths over HTTP. Those that show users' data are behind {@link Access}. */
public final class WebServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);

    static {
        // The JDK's server would otherwise hold a thread for ever for a client that stalls. In seconds.
        System.setProperty("sun.net.httpserver.maxReqTime", "30");
        System.setProperty("sun.net.httpserver.maxRspTime", "1800");
        System.setProperty("jdk.httpserver.maxConnections", "1024");
        // Or a small reply would wait 40 ms for the acknowledgement of its headers.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final HttpServer server;
    private final Access access;
    private final Map<String, Route> routes = new ConcurrentHashMap<>();
    private final Set<String> guarded = ConcurrentHashMap.newKeySet();

    // With the server's own single thread, one slow client would hold up the probes.
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final ScheduledThreadPoolExecutor clock = new ScheduledThreadPoolExecutor(1);

    public interface Route {
        Reply answer(Request request) throws IOException;
    }

    /** Where to answer. {@code token} is empty where there is none. */
    public record Place(String host, int port, String token) {
        public static Place loopback(int port) {
            return new Place("127.0.0.1", port, "");
        }

        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    /** Takes the port at once, so that a clash is found before anything else has started. Port 0 takes any free one. */
    public WebServer(Place place) throws IOException {
        InetSocketAddress address = new InetSocketAddress(place.host(), place.port());
        if (address.isUnresolved()) {
            throw new ConfigRefusal("--http-host: " + Refusal.quote(place.host()) + " is not a known host");
        }
        try {
            server = HttpServer.create(address, 0);
        } catch (BindException e) {
            throw new Refusal(
                    "cannot listen on " + place + " (" + e.getMessage() + "); choose another with --http-port");
        }
        access = new Access(address.getAddress().isLoopbackAddress(), place.token());
        clock.setRemoveOnCancelPolicy(true);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
    }

    public String address() {
        InetSocketAddress bound = server.getAddress();
        String host = bound.getAddress().isAnyLocalAddress() ? "127.0.0.1" : bound.getHostString();
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + bound.getPort();
    }

    /** Where other instances can reach it, as HOST:PORT. */
    public String endpoint() throws UnknownHostException {
        InetSocketAddress bound = server.getAddress();
        String host = (bound.getAddress().isAnyLocalAddress() ? InetAddress.getLocalHost() : bound.getAddress())
                .getHostAddress();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + bound.getPort();
    }

    public void open(String path, Supplier<Reply> route) {
        routes.put(path, request -> route.get());
    }

    public void guard(String path, Supplier<Reply> route) {
        guard(path, request -> route.get());
    }

    public void guard(String path, Route route) {
        guarded.add(path);
        routes.put(path, route);
    }

    public void start() {
        server.start();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        clock.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        Reply reply = reply(exchange);
        boolean headOnly = exchange.getRequestMethod().equals("HEAD");
        reply.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        exchange.getResponseHeaders().set("Cache-Control", "no-store");
        try (Sending body = new Sending(exchange.getResponseBody(), clock)) {
            exchange.sendResponseHeaders(reply.code(), headOnly ? -1 : reply.length());
            if (!headOnly) {
                reply.body().writeTo(body);
            }
        } finally {
            reply.after().run();
        }
        // Not after a failure: the server then drops the connection, so half a file is not taken for a whole one.
        exchange.close();
    }

    private Reply reply(HttpExchange exchange) throws IOException {
        String path = String.valueOf(exchange.getRequestURI().getPath());
        Route route = routes.get(path);
        if (route == null) {
            return Reply.text(404, "not found; try " + String.join(", ", new TreeSet<>(routes.keySet())));
        }
        Reply refusal = guarded.contains(path)
                ? access.refusal(
                        exchange.getRequestHeaders().getFirst("Host"),
                        exchange.getRequestHeaders().getFirst("Origin"),
                        exchange.getRequestHeaders().getFirst("Authorization"))
                : null;
        try {
            String length = exchange.getRequestHeaders().getFirst("Content-Length");
            return refusal != null
                    ? refusal
                    : route.answer(new Request(
                            exchange.getRequestMethod(),
                            Objects.requireNonNullElse(exchange.getRequestURI().getQuery(), ""),
                            length == null ? 0 : Long.parseLong(length),
                            exchange.getRequestBody()));
        } catch (Refusal e) {
            return Reply.text(503, String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LOG.warn("Could not answer {}: {}", path, e.toString());
            return Reply.text(500, "failed; see the log");
        }
    }
}
