package dev.dewpoint.cli;

import dev.dewpoint.service.http.WebServer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command answers over HTTP. */
final class HttpOptions {
    @Option(
            names = "--http-port",
            paramLabel = "N",
            converter = Port.class,
            description = "For the page, probes and metrics (default: 8080, or any free one if that is taken).")
    private @Nullable Integer port;

    @Option(
            names = "--http-host",
            paramLabel = "HOST",
            description =
                    "The address to answer on (default: ${DEFAULT-VALUE}). Beyond loopback, the page needs DEWPOINT_HTTP_TOKEN.")
    private String host = "127.0.0.1";

    WebServer.Place place() {
        return new WebServer.Place(host, Port.orPreferred(port, Port.HTTP), token());
    }

    /** Empty where there is none. Not an option, as a command line is there for all to read. */
    static String token() {
        return Objects.requireNonNullElse(System.getenv("DEWPOINT_HTTP_TOKEN"), "")
                .strip();
    }
}
