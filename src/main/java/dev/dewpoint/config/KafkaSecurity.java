package dev.dewpoint.config;

import dev.dewpoint.base.io.Refusal;
import java.util.Locale;
import java.util.Map;

/** Lets a user name and a password be given as they are, where Kafka's Java clients want them inside a JAAS line. */
final class KafkaSecurity {
    private static final String USER = "sasl.username";
    private static final String PASSWORD = "sasl.password";

    private KafkaSecurity() {}

    static void expand(Map<String, String> kafka) {
        String user = kafka.remove(USER);
        String password = kafka.remove(PASSWORD);
        if (user == null && password == null) {
            return;
        }
        String mechanism = kafka.getOrDefault("sasl.mechanism", "");
        if (user == null || password == null || !(mechanism.equals("PLAIN") || mechanism.startsWith("SCRAM-"))) {
            throw new Refusal("kafka: " + USER + " and " + PASSWORD
                    + " go together, with a sasl.mechanism of PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512");
        }
        if (!kafka.getOrDefault("security.protocol", "")
                .toUpperCase(Locale.ROOT)
                .startsWith("SASL_")) {
            throw new Refusal("kafka: " + USER + " needs the security.protocol SASL_SSL or SASL_PLAINTEXT");
        }
        kafka.put(
                "sasl.jaas.config",
                "org.apache.kafka.common.security.%s required username=\"%s\" password=\"%s\";"
                        .formatted(
                                mechanism.equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule",
                                escaped(user),
                                escaped(password)));
    }

    private static String escaped(String text) {
        // A secret that was made from a file often ends in a line break.
        return text.replaceAll("[\r\n]+$", "").replace("\\", "\\\\").replace("\"", "\\\"");
    }
}
