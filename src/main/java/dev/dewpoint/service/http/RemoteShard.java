package dev.dewpoint.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.core.sample.Answer;
import dev.dewpoint.core.sample.ShardPort;
import dev.dewpoint.core.sample.TooLarge;
import dev.dewpoint.core.sample.Unavailable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** The way to a shard on another instance. */
record RemoteShard(String instance, int shard, String token, Executor threads) implements ShardPort {
    static final String PATH = "/shard";
    private static final int CONNECT_MILLIS = 2_000;
    private static final int READ_MILLIS = 30_000;

    static {
        // As many connections stay open as there may be questions at once.
        System.setProperty("http.maxConnections", "64");
    }

    /** The JDK's older client, as it reads straight into our arrays and keeps its connections. */
    @Override
    public Answer ask(byte[] question) {
        try {
            HttpURLConnection connection = (HttpURLConnection) URI.create("http://" + instance + PATH + "?" + shard)
                    .toURL()
                    .openConnection(java.net.Proxy.NO_PROXY);
            connection.setConnectTimeout(CONNECT_MILLIS);
            connection.setReadTimeout(READ_MILLIS);
            connection.setInstanceFollowRedirects(false);
            connection.setDoOutput(true);
            if (!token.isEmpty()) {
                connection.setRequestProperty("Authorization", "Bearer " + token);
            }
            try (OutputStream out = connection.getOutputStream()) {
                out.write(question);
            }
            int code = connection.getResponseCode();
            try (InputStream in = code == 200 ? connection.getInputStream() : connection.getErrorStream()) {
                if (code == 200) {
                    return Answer.read(in, connection.getContentLengthLong());
                }
                String cause = in == null ? "" : new String(in.readNBytes(1000), UTF_8).strip();
                throw switch (code) {
                    case 400 -> new Refusal(cause);
                    case 413 -> new TooLarge(cause);
                    case 401, 403 -> unavailable("refuses this one; give every instance the same DEWPOINT_HTTP_TOKEN");
                    default -> unavailable("says: " + cause);
                };
            }
        } catch (IOException e) {
            throw unavailable("does not answer (" + e.getMessage() + ")");
        }
    }

    @Override
    public Supplier<Answer> askAhead(byte[] question) {
        CompletableFuture<Answer> answer = CompletableFuture.supplyAsync(() -> ask(question), threads);
        return () -> {
            try {
                return answer.join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof Refusal refusal ? refusal : e;
            }
        };
    }

    private Unavailable unavailable(String how) {
        return new Unavailable("the instance at " + instance + ", which has shard " + shard + ", " + how);
    }
}
