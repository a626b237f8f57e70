package dev.dewpoint.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Checks a port on the command line. */
final class Port implements CommandLine.ITypeConverter<Integer> {
    static final int HTTP = 8080;
    static final int KAFKA = 9092;

    /** The port that the user chose; otherwise {@code preferred} if that is free, and 0, for any, if not. */
    static int orPreferred(@Nullable Integer chosen, int preferred) {
        if (chosen != null) {
            return chosen;
        }
        try (ServerSocket socket = new ServerSocket(preferred, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            return 0;
        }
    }

    @Override
    public Integer convert(String text) {
        if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 65_535) {
            throw new CommandLine.TypeConversionException("'" + text + "' is not a port from 0 to 65535");
        }
        return Integer.valueOf(text);
    }
}
