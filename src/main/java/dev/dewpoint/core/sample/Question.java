package dev.dewpoint.core.sample;

/** What a reader can ask one shard. Each is written as its position here, the number of the lease, and its arguments. */
enum Question {
    ENTER,
    LEAVE,
    /** The slots of target nodes, by id. */
    FIND,
    /** How many nodes a split has, in all or by class. */
    COUNT,
    /** How many of them come before a key, in the order that a seed gives. */
    COUNT_BEFORE,
    /** The nodes at some ranks of those, with their classes. */
    PICK,
    /** Some of the edges into nodes. */
    EXPAND,
    /** The features and ids of nodes. */
    DESCRIBE,
    /** The next nodes of a type, from some slot on. */
    NODES,
    /** The labels of target nodes, whatever their split. */
    LABELS,
    /** How many edges of one direction lead into nodes. */
    DEGREES,
    /** Where all of those come from. */
    SOURCES
}
