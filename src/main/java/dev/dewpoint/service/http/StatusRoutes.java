package dev.dewpoint.service.http;

import dev.dewpoint.base.io.Resources;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.snapshot.SnapshotFile;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The probes, the status and the page of a service. */
public final class StatusRoutes {
    private static final String POLICY =
            "default-src 'none'; script-src 'nonce-%s'; style-src 'unsafe-inline'; connect-src 'self'; img-src data:; frame-ancestors 'none'";

    private StatusRoutes() {}

    public static void add(WebServer server, Observed service, History history) {
        server.open("/healthz", () -> probe(service.isHealthy(), service));
        server.open("/readyz", () -> probe(service.isReady(), service));
        server.open("/status", () -> Reply.json(status(service)));
        server.guard("/", StatusRoutes::page);
        server.guard("/rejected", () -> Reply.json(service.recentRejections()));
        server.guard("/scores", new ScoresRoute(history));
        server.guard("/overview", () -> {
            Map<String, Object> overview = status(service);
            Manifest newest = service.newest();
            overview.put("settings", newest == null ? Map.of() : newest.header().settings());
            overview.putAll(history.toMap());
            return Reply.json(overview);
        });
        server.guard("/snapshot", () -> {
            Snapshot snapshot = service.fetchSnapshot();
            return new Reply(
                    200,
                    Map.of(
                            "Content-Type",
                            "application/octet-stream",
                            "Content-Disposition",
                            "attachment; filename=\"" + service.name() + "-"
                                    + snapshot.header().epoch() + ".safetensors\""),
                    channel -> SnapshotFile.write(snapshot, tensors -> {}, channel));
        });
    }

    private static Map<String, Object> status(Observed service) {
        Map<String, Object> status = StatusReport.of(service.name(), service.newest(), service.lag());
        status.put("state", service.state());
        return status;
    }

    private static Reply page() {
        String nonce = UUID.randomUUID().toString();
        String html = Resources.text("page/index.html")
                .replace("<!-- style -->", "<style>" + Resources.text("page/style.css") + "</style>")
                .replace(
                        "<!-- script -->",
                        "<script nonce=\"" + nonce + "\">"
                                + Stream.of("draw", "picture", "page")
                                        .map(name -> Resources.text("page/" + name + ".js"))
                                        .collect(Collectors.joining())
                                + "</script>");
        return Reply.of(200, "text/html; charset=utf-8", html).with("Content-Security-Policy", POLICY.formatted(nonce));
    }

    private static Reply probe(boolean good, Observed service) {
        return good
                ? Reply.text(200, "ok")
                : Reply.text(503, service.state() + (service.newest() == null ? ", with no snapshot yet" : ""));
    }
}
