package dev.dewpoint.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigSourceTest {
    private static final String YAML = """
            name: shop
            nodes:
              user: {features: 4}
              tag:
            relations:
              likes: {from: user, to: tag}
            target: {type: user, classes: [no, 007, 1.10]}
            """;

    @Test
    void fillsInDefaultsAndKeepsNamesAsTyped() {
        Config config = ConfigSource.ofText("test", YAML).resolve();
        assertThat(config.schema().classes()).containsExactly("no", "007", "1.10");
        assertThat(config.schema().publishedDirections())
                .extracting(config.schema()::path)
                .containsExactly("user/likes/tag", "tag/rev_likes/user");
        assertThat(config.condense())
                .isEqualTo(new Config.Condense(0.012, new Method.Dewpoint(), 0, Config.Condense.UNCAPPED));
        assertThat(config.publish()).isEqualTo(new Config.Publish(Duration.ofSeconds(1), false));
        assertThat(ConfigSource.ofText("test", "\uFEFF" + YAML.replace("\n", "\r\n"))
                        .resolve())
                .isEqualTo(config);
    }

    @Test
    void overridesReachAnyKeyAndSecretsReachNoSettings() {
        Config config = ConfigSource.ofText("test", YAML)
                .set("nodes.user.features", "9")
                .set("target.classes", "[a, b]")
                .set("condense.ratio", "2.4%")
                .set("publish.interval", "250ms")
                .set("kafka.ssl.key.password", "{hunter2")
                .resolve();
        assertThat(config.schema().type(0).features()).isEqualTo(9);
        assertThat(config.schema().classes()).containsExactly("a", "b");
        assertThat(config.condense().ratio()).isEqualTo(0.024);
        assertThat(config.publish().interval()).hasMillis(250);
        assertThat(config.kafka()).containsExactly(Map.entry("ssl.key.password", "{hunter2"));
        assertThat(config + Tree.toJson(config.settings())).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            partition              | 4      | unknown key "partition"
            partitions             | 0      | partitions: expected a whole number from 1 to 64
            condense.ratio         | 1.2    | condense.ratio: expected a number above 0
            condense.ratio         | 0,012  | condense.ratio: expected a number such as
            condense.method        | best   | condense.method: unknown method
            condense.alpha         | 5      | condense.alpha: applies only with method: hgc-rc
            publish.interval       | 5      | publish.interval: expected a time with its unit
            name                   | a b    | name: expected letters
            nodes.user.implicit    | true   | nodes.user: an implicit type has no features
            nodes.a/b.features     | 1      | nodes.a/b: a name may not
            relations.likes.to     | tags   | relations.likes.to: unknown node type "tags"
            relations.rev_likes    | {}     | relations.likes: yields rev_likes
            target.classes         | [a, a] | target.classes[1]: the class "a" is listed twice
            """)
    void aBadValueIsRefusedByItsKey(String key, String value, String message) {
        assertThatThrownBy(
                        () -> ConfigSource.ofText("test", YAML).set(key, value).resolve())
                .isInstanceOf(ConfigRefusal.class)
                .hasMessageContaining(message);
    }

    @Test
    void badYamlIsRefusedByItsLineWithoutQuotingIt() {
        assertThatThrownBy(() -> ConfigSource.ofText("test", YAML + "kafka: {password: hunter2: x}"))
                .hasMessageStartingWith("test: line 8")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> ConfigSource.ofText("test", YAML + "name: again"))
                .hasMessage("test: line 8: the key \"name\" appears twice");
    }

    @Test
    void theExampleConfigsAreValid() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("topology"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".yaml")))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(
                                    ConfigSource.ofFile(file).resolve().name() + ".yaml")
                            .isEqualTo(file.getFileName().toString()));
        }
    }
}
