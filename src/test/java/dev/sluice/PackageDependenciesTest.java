package dev.sluice;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class PackageDependenciesTest {
    private static final JavaClasses SERVICE = new ClassFileImporter().importPath("target/classes");
    private static final String[] SHARED = packages(
            "json", "expressions", "record", "cluster", "replicas", "access", "memory", "position", "definitions");
    private static final String[] BASE = packages("problem", "internals");
    private static final String[] APART = packages("broker");

    /** Any other package is a feature, a user's own included. */
    private static final DescribedPredicate<JavaClass> FEATURES = JavaClass.Predicates.resideInAPackage("dev.sluice..")
            .and(JavaClass.Predicates.resideOutsideOfPackages(SHARED))
            .and(JavaClass.Predicates.resideOutsideOfPackages(BASE))
            .and(JavaClass.Predicates.resideOutsideOfPackages(APART));

    private static final DescribedPredicate<JavaClass> OUTSIDE_INTERNALS =
            JavaClass.Predicates.resideOutsideOfPackages(packages("internals"));

    @Test
    void packagesImportOnlyDownwards() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("features")
                .definedBy(FEATURES)
                .layer("shared")
                .definedBy(SHARED)
                .layer("base")
                .definedBy(BASE)
                .layer("apart")
                .definedBy(APART)
                .whereLayer("features")
                .mayOnlyAccessLayers("shared", "base")
                .whereLayer("shared")
                .mayOnlyAccessLayers("base")
                .whereLayer("base")
                .mayNotAccessAnyLayer()
                .whereLayer("apart")
                .mayNotAccessAnyLayer()
                .check(SERVICE);
    }

    @Test
    void featuresDoNotImportEachOther() {
        slices().matching("dev.sluice.(*)..")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(DescribedPredicate.alwaysTrue(), DescribedPredicate.not(FEATURES))
                .check(SERVICE.that(FEATURES));
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.sluice.(*)..").should().beFreeOfCycles().check(SERVICE);
    }

    @Test
    void onlyOnePackageUsesKafkasInternals() {
        noClasses()
                .that(OUTSIDE_INTERNALS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..internals..", "org.apache.kafka..internal..")
                .check(SERVICE);
    }

    @Test
    void onlyThatPackageReachesPrivateMembers() {
        noClasses()
                .that(OUTSIDE_INTERNALS)
                .should()
                .callMethodWhere(
                        target(nameMatching("getDeclaredField|setAccessible|trySetAccessible|privateLookupIn")))
                .check(SERVICE);
    }

    private static String[] packages(String... names) {
        return Arrays.stream(names).map(name -> "dev.sluice." + name + "..").toArray(String[]::new);
    }
}
