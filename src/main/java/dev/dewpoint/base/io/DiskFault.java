package dev.dewpoint.base.io;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which a file system turns a program down, which only the user can mend. */
public enum DiskFault {
    FULL("No space left on device", "the disk is full (no space left on device); free some space, or use another disk"),
    QUOTA("quota exceeded", "the disk quota is used up; free some space, or have the quota raised"),
    TOO_LARGE("File too large", "file too large for the limit on file sizes; raise ulimit -f, or use another disk"),
    READ_ONLY("Read-only file system", "is on a read-only file system; mount it writable, or name another place"),
    DENIED("Permission denied", "permission denied; give this user access, or name another place"),
    BROKEN("Input/output error", "the disk gave an input/output error; check it, or use another disk");

    /** A disk with less than this has room for nothing that we write. */
    private static final long FULL_BYTES = 64 << 10;

    /** How the system's own words end. Java and RocksDB pass on nothing else. */
    private final String symptom;

    private final String advice;

    DiskFault(String symptom, String advice) {
        this.symptom = symptom;
        this.advice = advice;
    }

    public Refusal at(Object place) {
        return new Refusal(place + ": " + advice);
    }

    /**
     * The path, cause and remedy, or null if no such fault lies behind {@code failure}.
     *
     * @param place the file or folder that was being written, as most exceptions do not name it
     */
    public static @Nullable Refusal behind(Throwable failure, @Nullable Path place) {
        List<Throwable> causes = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(64)
                .toList();
        for (Throwable cause : causes) {
            DiskFault fault = of(cause);
            if (fault != null) {
                return fault.at(pathOf(cause, causes, place));
            }
            // A write to a mapped file, such as an index of the broker, fails without a reason.
            if (cause instanceof InternalError && place != null && isFull(place)) {
                return FULL.at(place);
            }
        }
        return null;
    }

    /** The fault that {@code cause} itself reports, if any. */
    public static @Nullable DiskFault of(Throwable cause) {
        return Stream.of(values())
                .filter(fault -> fault.shows(cause))
                .findFirst()
                .orElse(null);
    }

    private static boolean isFull(Path place) {
        return place.toFile().exists() && place.toFile().getUsableSpace() < FULL_BYTES;
    }

    private boolean shows(Throwable cause) {
        if (cause instanceof AccessDeniedException) {
            return this == DENIED;
        }
        // Other exceptions may be about sockets, or quote a user's text.
        boolean fromFiles = cause.getClass() == IOException.class
                || cause instanceof FileSystemException
                || cause instanceof FileNotFoundException
                || cause.getClass().getSimpleName().equals("RocksDBException");
        String message = String.valueOf(cause.getMessage());
        return fromFiles && (message.endsWith(symptom) || message.endsWith(symptom + ")"));
    }

    private static Object pathOf(Throwable cause, List<Throwable> causes, @Nullable Path place) {
        if (cause instanceof FileSystemException fault && fault.getFile() != null) {
            return fault.getFile();
        }
        if (cause instanceof FileNotFoundException) {
            return String.valueOf(cause.getMessage()).replaceFirst(" \\([^(]*\\)$", "");
        }
        if (place == null) {
            return "a file that it writes";
        }
        // A part of the folder may be on a disk of its own.
        Pattern within = Pattern.compile(Pattern.quote(place.toAbsolutePath().toString()) + "/[^\\s:,]*");
        return causes.stream()
                .map(other -> within.matcher(String.valueOf(other.getMessage())))
                .filter(Matcher::find)
                .map(Matcher::group)
                .findFirst()
                .orElse(place.toString());
    }
}
