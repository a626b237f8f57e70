package dev.dewpoint.service.topology;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class RestoresTest {
    @Test
    void aLongRestoreIsProgressAndOneThatStartsOverIsNot() {
        Restores restores = new Restores();
        TopicPartition changelog = new TopicPartition("changelog", 0);
        for (long offset = 0; offset < 100; offset++) {
            restores.onBatchRestored(changelog, "shard", offset, 1);
            assertThat(restores.takeAdvance()).isTrue();
        }
        restores.onBatchRestored(changelog, "shard", 50, 1);
        assertThat(restores.takeAdvance()).isFalse();

        restores.ended();
        restores.onBatchRestored(changelog, "shard", 50, 1);
        assertThat(restores.takeAdvance()).isTrue();
    }
}
