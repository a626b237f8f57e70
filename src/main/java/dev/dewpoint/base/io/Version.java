package dev.dewpoint.base.io;

/** The program's version, which the build fills in. */
public final class Version {
    public static final String CURRENT = Resources.text("dewpoint-version.txt").strip();

    private Version() {}
}
