package dev.dewpoint.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ControlLogTest {
    /** As format 1 has it. */
    private static final String ENTRY = """
            {"format":1,"replaces":3,"resetting":false,"lineage":"l","epochs_before":9,
             "settings":{"partitions":2},"topic_ids":{"a.events":"id"}}""";

    @Test
    void anEntryCountsOnlyIfItReplacesTheLatest() {
        ControlLog.Entry entry = ControlLog.decode(5, ENTRY.getBytes(UTF_8), 3);
        assertThat(entry.epochsBefore()).isEqualTo(9);
        assertThat(entry.settings().get("partitions").count()).isEqualTo(2);
        assertThat(entry.topicIds()).containsEntry("a.events", "id");
        assertThat(ControlLog.decode(5, ENTRY.getBytes(UTF_8), 4)).isNull();
    }

    @Test
    void aLaterFormatIsRefused() {
        assertThatThrownBy(() -> ControlLog.decode(
                        5, ENTRY.replace("\"format\":1", "\"format\":2").getBytes(UTF_8), 3))
                .hasMessageContaining("later version");
    }
}
