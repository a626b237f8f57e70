package dev.dewpoint.cli;

import dev.dewpoint.base.io.DiskFault;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Unlike {@code System.out}, fails where it leads to a file that cannot take the result. */
final class StandardOutput extends OutputStream {
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        try {
            out.write(bytes, from, length);
        } catch (IOException e) {
            DiskFault fault = DiskFault.of(e);
            if (fault != null) {
                throw fault.at("standard output");
            }
            // A reader that has seen enough, such as head. A PrintWriter passes over this.
            throw e;
        }
    }
}
