package dev.dewpoint.service.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
    @ParameterizedTest
    @CsvSource(
            nullValues = "-",
            value = {
                "true,  '',     localhost:8080,  -,                  200",
                "true,  '',     127.0.0.1,       -,                  200",
                "true,  '',     rebound.example, -,                  403",
                "false, '',     127.0.0.1,       'Bearer ',          403",
                "false, secret, dewpoint,        -,                  401",
                "true,  secret, localhost,       Bearer secre,       401",
                "false, secret, dewpoint,        Basic !,            401",
                "false, secret, dewpoint,        Bearer secret,      200",
                "false, secret, dewpoint,        Basic YTpzZWNyZXQ=, 200"
            })
    void beyondLoopbackOnlyTheTokenOpensIt(
            boolean loopback, String token, String host, String authorization, int code) {
        Reply refusal = new Access(loopback, token).refusal(host, null, authorization);
        assertThat(refusal == null ? 200 : refusal.code()).isEqualTo(code);
    }
}
