package dev.dewpoint.base.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
    @ParameterizedTest
    @CsvSource({
        "2017-09-15Z, 2017-09-15T00:00:00Z",
        "2017-09-15+02:00, 2017-09-14T22:00:00Z",
        "2017-09-15-02:00, 2017-09-15T02:00:00Z",
        "2019-07-09T02:28:57.123456Z, 2019-07-09T02:28:57.123Z",
        "2019-07-09T02:28Z, 2019-07-09T02:28:00Z",
        "+10000-01-01Z, +10000-01-01T00:00:00Z",
        "-0043-03-15Z, -0043-03-15T00:00:00Z",
        "0044-03-15 BC, -0043-03-15T00:00:00Z",
        "2024-03-14 10:30:00.5-05, 2024-03-14T15:30:00.500Z",
        "2024-03-14 10:30:00 -0500, 2024-03-14T15:30:00Z",
        "1890-01-01 00:00:00+00:53:28, 1889-12-31T23:06:32Z",
        "2024-03-14T10, 2024-03-14T10:00:00Z",
        "2024-03-14 UTC, 2024-03-14T00:00:00Z",
        "3/14/2024 1:30\u202fPM, 2024-03-14T13:30:00Z"
    })
    void readsWhatProgramsWrite(String text, Instant expected) {
        assertThat(Dates.parse(text, Dates.Order.UNKNOWN)).isEqualTo(expected.toEpochMilli());
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-03-14-10", "2024-03-14 10", "2024-02-30Z", "10:15:30Z"})
    void refusesWhatIsNoDate(String text) {
        assertThatThrownBy(() -> Dates.parse(text, Dates.Order.UNKNOWN)).hasMessageContaining("is not a date");
    }
}
