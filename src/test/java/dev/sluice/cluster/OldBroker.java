package dev.sluice.cluster;

import dev.sluice.broker.BrokerSettings;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Kafka 2.8 and its ZooKeeper, on loopback. Maven fetches their jars. */
final class OldBroker implements AutoCloseable {
    private static final String POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>test</groupId><artifactId>old-broker</artifactId><version>1</version>
              <dependencies>
                <dependency>
                  <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>2.8.2</version>
                </dependency>
              </dependencies>
            </project>
            """;

    private final Path directory = Scratch.directory("old-broker");
    private final List<String> addresses = BrokerSettings.freeAddresses(2);
    private final List<Process> processes = new ArrayList<>();

    OldBroker() throws IOException {
        Files.writeString(directory.resolve("pom.xml"), POM);
        Programs.run(
                        Path.of("."),
                        List.of(
                                "./mvnw",
                                "-B",
                                "-q",
                                "-f",
                                directory.resolve("pom.xml").toString(),
                                "dependency:copy-dependencies"))
                .ok();
        serve("org.apache.zookeeper.server.ZooKeeperServerMain", """
                dataDir=zookeeper
                admin.enableServer=false
                clientPortAddress=127.0.0.1
                clientPort=%s
                """.formatted(
                        addresses.get(1).split(":")[1]));
        serve("kafka.Kafka", """
                log.dirs=data
                listeners=PLAINTEXT://%s
                zookeeper.connect=%s
                offsets.topic.replication.factor=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                """.formatted(address(), addresses.get(1)));
    }

    private void serve(String mainClass, String settings) throws IOException {
        Path file = Files.writeString(directory.resolve(mainClass + ".properties"), settings);
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-cp", "target/dependency/*", mainClass, file.toString()));
        command.addAll(1, PackagedService.QUICK_JVM);
        command.add(command.indexOf("-cp"), "-Xmx512m");
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve(mainClass + ".log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        processes.add(process);
    }

    String address() {
        return addresses.get(0);
    }

    @Override
    public void close() {
        processes.forEach(Process::destroyForcibly);
    }
}
