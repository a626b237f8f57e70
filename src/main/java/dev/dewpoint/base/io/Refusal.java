package dev.dewpoint.base.io;

import java.util.Collection;
import java.util.stream.Collectors;

/** A fault in what the user gave us. Its message names the place and the cause, so it carries no stack trace. */
public class Refusal extends RuntimeException {
    private static final int QUOTED_CHARS = 60;

    public Refusal(String message) {
        super(message, null, false, false);
    }

    /** The same fault, seen from the file or line that holds it. */
    public Refusal at(Object place) {
        return new Refusal(place + ": " + getMessage());
    }

    /** A user's text as a message may show it: short, and on one line. */
    public static String quote(String text) {
        String shown = text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text;
        return '"' + shown.replaceAll("[\\p{Cc}\\p{Cs}]", "?") + '"';
    }

    /** Says that {@code name} is none of {@code known}, and lists the first few of those. */
    public static Refusal unknown(String what, String name, Collection<String> known) {
        String listed = known.stream().limit(12).collect(Collectors.joining(", "));
        String rest = known.size() > 12 ? ", ..." : "";
        String expected = known.isEmpty() ? "there are none" : "expected one of: " + listed + rest;
        return new Refusal("unknown " + what + " " + quote(name) + "; " + expected);
    }
}
