package dev.dewpoint.observe;

import java.util.Map;

/** The probes and the status of a service. */
public final class StatusRoutes {
    private StatusRoutes() {}

    public static void add(WebServer server, Observed service) {
        server.open("/healthz", () -> probe(service.isHealthy(), service));
        server.open("/readyz", () -> probe(service.isReady(), service));
        server.open("/status", () -> {
            Map<String, Object> status = StatusReport.of(service.name(), service.newest(), service.lag());
            status.put("state", service.state());
            return WebServer.Reply.json(status);
        });
    }

    private static WebServer.Reply probe(boolean good, Observed service) {
        return good
                ? WebServer.Reply.text(200, "ok")
                : WebServer.Reply.text(
                        503, service.state() + (service.newest() == null ? ", with no snapshot yet" : ""));
    }
}
