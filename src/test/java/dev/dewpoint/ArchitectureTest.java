package dev.dewpoint;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter().importPath("target/classes");

    /** A package may use only those before it. */
    private static final List<String> LAYERS = List.of(
            "io",
            "math",
            "tensor",
            "store",
            "graph",
            "config",
            "snapshot",
            "shard",
            "embed",
            "cluster",
            "summary",
            "epoch",
            "text",
            "table",
            "input",
            "demo",
            "observe",
            "kafka",
            "streams",
            "learn",
            "cli");

    @Test
    void importsPointDownwards() {
        assertThat(SOURCE.getPackage("dev.dewpoint").getSubpackages())
                .allMatch(found -> LAYERS.contains(found.getRelativeName()));
        for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
            noClasses()
                    .that()
                    .resideInAPackage("dev.dewpoint." + LAYERS.get(layer))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(LAYERS.subList(layer + 1, LAYERS.size())))
                    .check(SOURCE);
        }
    }

    @Test
    void theCoreKnowsNothingOfKafkaOrRocksDb() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(List.of("kafka", "streams", "cli")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "kafka..", "org.rocksdb..")
                .check(SOURCE);
    }

    @Test
    void onlyTheKernelsUseTheVectorApi() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.dewpoint.math")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("jdk.incubator.vector")
                .check(SOURCE);
    }

    private static String[] packages(List<String> names) {
        return names.stream().map(name -> "dev.dewpoint." + name).toArray(String[]::new);
    }
}
