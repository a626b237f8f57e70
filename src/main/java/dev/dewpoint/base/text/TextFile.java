package dev.dewpoint.base.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A file of UTF-8 text, gzipped if its name says so, that knows how far it has been read. */
public final class TextFile implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final SeekableByteChannel channel;
    private final InputStream bytes;

    public TextFile(Path path) throws IOException {
        channel = Files.newByteChannel(path);
        InputStream raw = Channels.newInputStream(channel);
        try {
            bytes = path.toString().toLowerCase(Locale.ROOT).endsWith(".gz")
                    ? new GZIPInputStream(raw, BUFFER_BYTES)
                    : raw;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** The first {@code most} characters, to the end of a line. */
    public static String start(Path path, int most) {
        try (TextFile file = new TextFile(path)) {
            CharBuffer text = CharBuffer.allocate((int) Math.min(most, 1000 * Files.size(path) + 1));
            for (Reader reader = file.reader(); text.hasRemaining() && reader.read(text) >= 0; ) {
                // Until it is full, or the file ends.
            }
            boolean cut = !text.hasRemaining();
            String start = text.flip().toString();
            return cut && start.contains("\n") ? start.substring(0, start.lastIndexOf('\n')) : start;
        } catch (IOException e) {
            throw refusal(e).at(path);
        }
    }

    /** Says what is wrong with a file that could not be read. */
    public static Refusal refusal(IOException fault) {
        if (fault instanceof CharacterCodingException) {
            return new Refusal("is not UTF-8 text; save it as UTF-8");
        }
        if (fault instanceof NoSuchFileException) {
            return new Refusal("no such file");
        }
        return new Refusal(
                fault instanceof ZipException || fault instanceof EOFException
                        ? "is cut short, or is not gzipped"
                        : "cannot be read: " + fault.getMessage());
    }

    public InputStream bytes() {
        return bytes;
    }

    /** Without a byte-order mark. */
    public Reader reader() throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(bytes, UTF_8.newDecoder()));
        reader.mark(1);
        if (reader.read() != '\uFEFF') {
            reader.reset();
        }
        return reader;
    }

    public void report(String task, Progress progress) {
        try {
            progress.report(task, channel.position(), channel.size());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
