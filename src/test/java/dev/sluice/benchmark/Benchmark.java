package dev.sluice.benchmark;

import com.google.common.collect.ImmutableMap;
import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.kafka.common.utils.Utils;

/** Runs the named suites, or all of them, against one real broker. */
public final class Benchmark {
    private static final Map<String, Suite> SUITES = ImmutableMap.<String, Suite>builder()
            .put("word-count", WordCountSuites::english)
            .put("languages", WordCountSuites::otherLanguages)
            .put("growth", WordCountSuites::growth)
            .put("pipe", CopySuites::pipe)
            .put("line-split", CopySuites::lineSplit)
            .put("mask", CopySuites::mask)
            .put("aggregate", AggregateSuites::usualKeys)
            .put("aggregate-few-keys", AggregateSuites::fewKeys)
            .put("aggregate-many-keys", AggregateSuites::manyKeys)
            .put("aggregate-windows", AggregateSuites::windows)
            .put("first-result", PipelineSuites::firstResult)
            .put("many-pipelines", PipelineSuites::many)
            .put("latency", new LatencySuite())
            .put("queries", QuerySuites::counts)
            .put("row-queries", QuerySuites::rows)
            .put("single-writes", WriteSuites::singleRecords)
            .put("batch-writes", WriteSuites::batches)
            .put("write-options", WriteSuites::options)
            .put("reads", ReadSuites::everyWay)
            .put("read-shapes", ReadSuites::shapes)
            .put("search", new SearchSuite())
            .put("calls", ServiceSuites::calls)
            .put("start-up", ServiceSuites::startUp)
            .put("live-reload", ServiceSuites::liveReload)
            .put("memory", ServiceSuites::memory)
            .buildOrThrow();

    private Benchmark() {}

    /** A group of measurements that prints its own table. */
    @FunctionalInterface
    interface Suite {
        void run(Bench bench) throws Exception;
    }

    static void silenceKafka() {
        System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
        Logger.getLogger("").setLevel(Level.SEVERE);
    }

    public static void main(String[] arguments) throws Exception {
        silenceKafka();
        Options options;
        try {
            options = Options.parse(List.of(arguments), SUITES.keySet());
        } catch (IllegalArgumentException wrong) {
            System.err.println(wrong.getMessage() + "\n" + Options.USAGE + "Suites: " + SUITES.keySet());
            System.exit(2);
            return;
        }
        Path directory = Scratch.directory("benchmark");
        List<String> addresses = BrokerSettings.freeAddresses(2);
        options.brokerPort().ifPresent(port -> addresses.set(0, "127.0.0.1:" + port));
        LocalBroker broker = LocalBroker.start(BrokerSettings.singleNode(Brokers.JARS, directory, true, addresses));
        System.out.printf(
                "%d cores, Java %s, medians of %d runs, size %s%n",
                Runtime.getRuntime().availableProcessors(), Runtime.version(), options.runs(), options.size());
        try (Kafka kafka = new Kafka(broker.address())) {
            for (String suite : options.suites()) {
                SUITES.get(suite).run(new Bench(options, kafka, PackagedService.RUNNER));
            }
        } finally {
            broker.kill();
            Utils.delete(directory.toFile());
        }
        System.exit(0);
    }
}
