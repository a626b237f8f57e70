package dev.dewpoint.core.exchange;

import java.util.List;

/**
 * What one shard sends another in one exchange.
 *
 * @param last false where the sender has more in this phase, so that all meet again
 */
public record Letter(List<byte[]> chunks, boolean last) {}
