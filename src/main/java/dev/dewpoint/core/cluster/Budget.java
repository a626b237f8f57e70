package dev.dewpoint.core.cluster;

/** How many rows a snapshot may have, and how many of them each type and role gets. */
record Budget(long total, int[][] quotas) {}
