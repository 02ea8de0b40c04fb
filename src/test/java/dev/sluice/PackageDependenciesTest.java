package dev.sluice;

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
    private static final String[] SHARED = packages("record", "cluster", "replicas", "access", "memory", "position");
    private static final String[] BASE = packages("problem");
    private static final String[] APART = packages("broker");

    /** Any other package is a feature, a user's own included. */
    private static final DescribedPredicate<JavaClass> FEATURES = JavaClass.Predicates.resideInAPackage("dev.sluice..")
            .and(JavaClass.Predicates.resideOutsideOfPackages(SHARED))
            .and(JavaClass.Predicates.resideOutsideOfPackages(BASE))
            .and(JavaClass.Predicates.resideOutsideOfPackages(APART));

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

    private static String[] packages(String... names) {
        return Arrays.stream(names).map(name -> "dev.sluice." + name + "..").toArray(String[]::new);
    }
}
