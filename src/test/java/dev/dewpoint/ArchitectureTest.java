package dev.dewpoint;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "dev.dewpoint.";
    private static final Path MAIN = Path.of("src/main/java");

    /** By their sources, as a build may put the classes of tests and benchmarks beside them. */
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> Files.exists(
                    MAIN.resolve(location.asURI().toString().replaceFirst(".*/(dev/dewpoint/[^$.]*).*", "$1.java"))))
            .importUrl(Config.class.getProtectionDomain().getCodeSource().getLocation());

    /** A package may use only those before it. */
    private static final List<String> ORDER = List.of(
            "base.io",
            "base.math",
            "base.tensor",
            "base.graph",
            "base.text",
            "config",
            "snapshot",
            "core.store",
            "core.exchange",
            "core.state",
            "core.intake",
            "core.embed",
            "core.cluster",
            "core.summary",
            "core.sample",
            "core.epoch",
            "input.events",
            "input.tables",
            "input.changes",
            "input.datasets",
            "input.generated",
            "input",
            "kafka",
            "service.http",
            "service.topology",
            "service",
            "learn.model",
            "learn.evaluation",
            "job",
            "demo",
            "cli");

    /** All that the method's steps may name of {@code core.state}. */
    private static final List<String> STATE_FOR_STEPS = List.of(
            // The graph.
            "Graph",
            "Nodes",
            "Adjacency",
            "Sketches",
            "Mirrors",
            "Survey",
            // What changed.
            "GraphChange",
            "PairChanges",
            "SlotSet",
            // Containers, for what a step keeps itself.
            "Space",
            "Pages",
            "Blobs",
            "Slots",
            "Runs",
            "SortedLists",
            "Lists");

    @Test
    void everyPackageHasItsPlaceInTheOrder() {
        assertThat(PRODUCT.stream().map(JavaClass::getPackageName).distinct())
                .containsExactlyInAnyOrder(qualified(ORDER));
    }

    @Test
    void aPackageUsesOnlyThoseBeforeIt() {
        for (int place = 0; place < ORDER.size() - 1; place++) {
            noClasses()
                    .that()
                    .resideInAPackage(ROOT + ORDER.get(place))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(qualified(ORDER.subList(place + 1, ORDER.size())))
                    .check(PRODUCT);
        }
    }

    @Test
    void neitherPackagesNorTheirGroupsFormACycle() {
        slices().matching(ROOT + "(**)").should().beFreeOfCycles().check(PRODUCT);
        slices().matching(ROOT + "(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void onlyTheServiceAndItsClientsKnowKafka() {
        noClasses()
                .that()
                .resideOutsideOfPackages(qualified(List.of("kafka", "service", "service.topology", "demo")))
                // It words Kafka's exceptions for the user.
                .and()
                .doNotHaveFullyQualifiedName(ROOT + "cli.Main")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "kafka..")
                .check(PRODUCT);
    }

    @Test
    void eachLibraryStaysInItsPackage() {
        onlyIn("service..", "org.rocksdb..", "org.apache.kafka.streams..");
        onlyIn("base.math", "jdk.incubator.vector");
        onlyIn("learn.model", "org.nd4j..", "org.bytedeco..");
        onlyIn("cli", "picocli..");
    }

    @Test
    void theCommandLineDoesNotReachIntoTheCore() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + "cli")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(ROOT + "core..")
                .check(PRODUCT);
    }

    @Test
    void theStepsSeeStateOnlyThroughItsInterfaces() {
        noClasses()
                .that()
                .resideInAnyPackage(qualified(List.of("core.embed", "core.cluster", "core.summary")))
                .should()
                .dependOnClassesThat(resideInAnyPackage(ROOT + "core.state", ROOT + "core.intake")
                        .and(DescribedPredicate.describe(
                                "are not for the steps", type -> !STATE_FOR_STEPS.contains(outermostName(type)))))
                .check(PRODUCT);
    }

    @Test
    void onlyTheStrategyAsksWhichMethodItIs() {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.getInstanceofChecks().stream()
                                .anyMatch(check -> assignableTo(Method.class).test(check.getRawType())))
                        .map(JavaClass::getName))
                .containsExactly(ROOT + "core.epoch.Strategy");
    }

    @Test
    void theNamesThatTheDocsShowKeepTheirPackages() {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                        .map(JavaClass::getName))
                .contains(qualified(List.of(
                        "config.Config",
                        "config.ConfigSource",
                        "kafka.Cluster",
                        "kafka.SnapshotReader",
                        "snapshot.Snapshot",
                        "snapshot.SnapshotFile")));
    }

    private static void onlyIn(String place, String... libraries) {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + place)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(libraries)
                .check(PRODUCT);
    }

    private static String outermostName(JavaClass type) {
        return type.getBaseComponentType().getName().replaceAll(".*\\.|\\$.*", "");
    }

    private static String[] qualified(List<String> names) {
        return names.stream().map(name -> ROOT + name).toArray(String[]::new);
    }
}
