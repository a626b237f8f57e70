package dev.dewpoint.kafka;

import java.util.List;

/** The names of an application's topics. */
public record Topics(String name) {
    public static final String STORE = "shard";

    public String events() {
        return name + ".events";
    }

    public String snapshots() {
        return name + ".snapshots";
    }

    public String members() {
        return name + ".members";
    }

    public String rejected() {
        return name + ".rejected";
    }

    /** Carries batches of events to the shards, and the shards' messages to each other. */
    public String exchange() {
        return name + ".exchange";
    }

    /** Holds what the stored state was built for, and signs of life from restores. */
    public String control() {
        return name + ".control";
    }

    /** Streams gives it this name. */
    public String changelog() {
        return name + "-" + STORE + "-changelog";
    }

    /** All that the service may write to. */
    List<String> written() {
        return List.of(control(), snapshots(), members(), rejected(), exchange(), changelog());
    }

    /** Kafka cannot have two topics whose names differ only in dots and underscores. */
    static boolean collide(String one, String other) {
        return one.replace('.', '_').equals(other.replace('.', '_'));
    }
}
