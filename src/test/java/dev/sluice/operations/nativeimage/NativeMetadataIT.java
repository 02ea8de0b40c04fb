package dev.sluice.operations.nativeimage;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaConstructorCall;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sluice.access.Keys;
import dev.sluice.operations.SecuredBroker;
import dev.sluice.operations.Tour;
import dev.sluice.operations.nativeimage.Lookup.Kind;
import dev.sluice.testing.PackagedService;
import jakarta.ws.rs.core.Configurable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executor;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocksdb.AbstractNativeReference;

/** Checks the input of the native build against what the service does on the JVM. It needs no GraalVM. */
class NativeMetadataIT {
    private static final JavaClasses SERVICE = new ClassFileImporter().importPath("target/classes");
    private static final List<Class<?>> PLUGINS = List.of(
            Serializer.class,
            Deserializer.class,
            Serde.class,
            Configurable.class,
            TimestampExtractor.class,
            RocksDBConfigSetter.class);
    private static final List<Class<?>> PART_OF_A_PROCESS =
            List.of(Random.class, Thread.class, Executor.class, AbstractNativeReference.class);

    private static Metadata metadata;

    @BeforeAll
    static void read() throws IOException {
        metadata = new Metadata();
    }

    @Test
    void coversWhatATourLoadsByName() throws IOException, IllegalConnectorArgumentsException {
        List<Lookup> lookups = traceATour().stream()
                .filter(NativeMetadataIT::findsSomething)
                // Quarkus answers for its own classes.
                .filter(lookup -> !lookup.owner().matches("io\\.(quarkus|smallrye\\.common)\\..*"))
                .toList();

        assertThat(lookups.stream().filter(lookup -> !metadata.covers(lookup))).isEmpty();
        assertThat(lookups)
                .as("what the trace saw")
                .extracting(Lookup::owner)
                .contains(
                        "dev.sluice.produce.intercept.AddHeadersInterceptor",
                        "dev.sluice.access.MeResource$Me",
                        "java.time.Ser",
                        "net.jpountz.lz4.LZ4JavaSafeSafeDecompressor",
                        "org.apache.kafka.common.security.authenticator.DefaultLogin",
                        "com/ibm/icu/impl/data/icudata/brkitr/cjdict.dict");
    }

    @Test
    void coversEveryPluginClassThatSettingsCanName() {
        List<String> plugins = SERVICE.stream()
                .filter(type -> PLUGINS.stream().anyMatch(type::isAssignableTo))
                .filter(type -> type.getConstructors().stream()
                        .anyMatch(constructor -> constructor.getParameters().isEmpty()
                                && constructor.getModifiers().contains(JavaModifier.PUBLIC)))
                .map(JavaClass::getName)
                .toList();
        assertThat(plugins)
                .isNotEmpty()
                .allMatch(name -> metadata.covers(new Lookup(Kind.CONSTRUCTOR, name, "<init>")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"librocksdbjni-linux64", "libzstd-jni", "liblz4-java", "libsnappyjava"})
    void includesTheLibrary(String library) {
        assertThat(metadata.entries().stream()
                        .filter(entry -> entry.contains(library))
                        .filter(entry -> entry.matches(".*(linux64|[Ll]inux/(amd64|x86_64)/.*)\\.so")))
                .isNotEmpty()
                .allMatch(metadata::includes);
    }

    /** The tracer cannot see into native code. */
    @Test
    void librariesCanReachTheClassesThatTheyUse() {
        assertThat(List.of(
                        "org.rocksdb.RocksDBException",
                        "org.xerial.snappy.SnappyNative",
                        "com.github.luben.zstd.ZstdInputStreamNoFinalizer",
                        "com.github.luben.zstd.ZstdOutputStreamNoFinalizer"))
                .allMatch(metadata::allowsJni);
    }

    /** Quarkus's loader rewrites one fixed file, which crashes another executable that has it mapped. */
    @Test
    void snappyLoadsItself() {
        assertThat(metadata.arguments()).doesNotContain("SnappyFeature");
        assertThat(metadata.isInitializedAtRunTime("org.xerial.snappy.Snappy")).isTrue();
        assertThat(metadata.includes("org/xerial/snappy/VERSION")).isTrue();
    }

    @Test
    void includesEveryCharsetThatAnUploadCanName() {
        assertThat(metadata.arguments()).contains("-H:+AddAllCharsets");
    }

    /** Class initializers run in the build, which refuses these objects, or would freeze them into every replica. */
    @Test
    void noClassInitializerMakesPartOfARunningProcess() {
        List<JavaConstructorCall> made = SERVICE.stream()
                .filter(type -> !metadata.isInitializedAtRunTime(type.getName()))
                .flatMap(type -> type.getStaticInitializer().stream())
                .flatMap(initializer -> initializer.getConstructorCallsFromSelf().stream())
                .toList();
        assertThat(made)
                .isNotEmpty()
                .filteredOn(call -> PART_OF_A_PROCESS.stream().anyMatch(call.getTargetOwner()::isAssignableTo))
                .isEmpty();
    }

    private static Set<Lookup> traceATour() throws IOException, IllegalConnectorArgumentsException {
        LookupTracer tracer = new LookupTracer(metadata::isInitializedAtRunTime);
        List<String> jvm = new ArrayList<>(PackagedService.QUICK_JVM);
        jvm.add(tracer.jvmOption());
        try (SecuredBroker broker = new SecuredBroker()) {
            broker.allowWhatIsDocumented();
            Map<String, String> settings = new HashMap<>(new Keys().getConfigOverrides());
            settings.putAll(broker.clientSettings());
            try (PackagedService service = PackagedService.launch(jvm, settings).awaitReady()) {
                new Tour(Keys.as("root", service.api()), broker.kafka()).take();
                service.stop();
            }
        }
        return tracer.lookups();
    }

    /** Libraries look for much that is not there, and for the JDK's classes, which are not the metadata's concern. */
    private static boolean findsSomething(Lookup lookup) {
        return switch (lookup.kind()) {
            case SERIALIZATION -> true;
            case ARRAY -> lookup.owner().startsWith("dev.sluice.");
            case RESOURCE -> metadata.entries().contains(lookup.owner());
            default -> metadata.entries().contains(lookup.owner().replace('.', '/') + ".class");
        };
    }
}
