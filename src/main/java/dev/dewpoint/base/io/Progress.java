package dev.dewpoint.base.io;

/** Hears how far a long job has come. May be called from several threads. */
public interface Progress {
    Progress NONE = (task, done, total) -> {};

    /** {@code total} is negative where it is not known. */
    void report(String task, long done, long total);
}
