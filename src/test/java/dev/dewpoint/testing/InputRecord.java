package dev.dewpoint.testing;

import dev.dewpoint.base.graph.Event;

/** What a record of an input topic says, with its Kafka timestamp. */
public record InputRecord(String topic, long stamp, Event event) {}
