package dev.dewpoint.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.ServiceAddress;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.input.Feedback;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Fetches the whole graph from a running service, into a file. */
public final class GraphDownload {
    /** For a service that is restoring, or busy with other exports. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final int CONNECT_MILLIS = 10_000;

    /** The service writes all of the graph to its disk before it sends the first byte. */
    private static final int READ_MILLIS = 900_000;

    private static final int BLOCK_BYTES = 256 << 10;

    private final URI address;
    private final String authorization;

    /** Any instance will do. */
    public GraphDownload(ServiceAddress service) {
        address = service.resolve("/graph");
        authorization = service.authorization();
    }

    /** Refuses the graph of a service that has another {@code name}. */
    public void save(String name, Path file, Feedback feedback) throws IOException {
        try (OutputFile output = new OutputFile(file)) {
            try (InputStream in = open(feedback)) {
                copy(in, name, output.channel(), feedback.progress());
            } catch (IOException e) {
                throw new Refusal(address + ": the reply was cut off (" + e.getMessage() + "); try again");
            }
            output.commit();
        }
    }

    private InputStream open(Feedback feedback) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try {
            for (boolean told = false; ; told = true) {
                HttpURLConnection connection = connect();
                int code = connection.getResponseCode();
                if (code == 200) {
                    return connection.getInputStream();
                }
                String cause = address + ": answers " + code + causeOf(connection);
                if ((code != 503 && code != 429) || deadline - System.nanoTime() < 0) {
                    throw new Refusal(
                            code == 401 ? address + ": needs the service's token in DEWPOINT_HTTP_TOKEN" : cause);
                }
                if (!told) {
                    feedback.notes().accept(cause + "; trying again for " + PATIENCE.toMinutes() + " minutes");
                }
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            }
        } catch (IOException e) {
            throw new Refusal(address + ": does not answer (" + e.getMessage() + "); is the service running there?");
        }
    }

    private HttpURLConnection connect() throws IOException {
        HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection();
        connection.setConnectTimeout(CONNECT_MILLIS);
        connection.setReadTimeout(READ_MILLIS);
        // The token is for this address alone.
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Authorization", authorization);
        return connection;
    }

    /** The file's own header says how long it is, whatever a proxy has made of the reply's. */
    private void copy(InputStream in, String name, WritableByteChannel out, Progress progress) throws IOException {
        byte[] head;
        long total;
        try {
            head = TensorReader.head(in);
            TensorReader header = TensorReader.of(head);
            checkName(header, name);
            total = header.statedBytes();
        } catch (Refusal e) {
            throw e.at(address);
        }
        writeAll(ByteBuffer.wrap(head), out);
        byte[] block = new byte[BLOCK_BYTES];
        for (long done = head.length; done < total; ) {
            int count = in.readNBytes(block, 0, (int) Math.min(block.length, total - done));
            if (count == 0) {
                throw new IOException("after " + done + " of " + total + " bytes");
            }
            writeAll(ByteBuffer.wrap(block, 0, count), out);
            done += count;
            progress.report("Fetching", done, total);
        }
    }

    private static void checkName(TensorReader header, String name) {
        String found =
                ExportedFile.metadataOf(header).get("settings").get("name").text();
        if (!found.equals(name)) {
            throw new Refusal(
                    "serves the graph " + Refusal.quote(found) + ", and the config's name is " + Refusal.quote(name));
        }
    }

    private static void writeAll(ByteBuffer bytes, WritableByteChannel out) throws IOException {
        while (bytes.hasRemaining()) {
            out.write(bytes);
        }
    }

    private static String causeOf(HttpURLConnection connection) throws IOException {
        try (InputStream in = connection.getErrorStream()) {
            String text = in == null ? "" : new String(in.readNBytes(400), UTF_8).strip();
            return text.isEmpty() ? "" : ": " + text.replaceAll("\\p{Cc}+", " ");
        }
    }
}
