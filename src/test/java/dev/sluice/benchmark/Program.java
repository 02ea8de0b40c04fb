package dev.sluice.benchmark;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import dev.sluice.testing.PackagedService;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** A way to run one pipeline: Sluice, the textbook program, or {@link FlinkSql}. */
@FunctionalInterface
interface Program {
    List<String> TUNED = List.of(
            "num.stream.threads=2",
            "processing.guarantee=exactly_once_v2",
            "commit.interval.ms=1000",
            "statestore.cache.max.bytes=" + (256 << 20),
            "batch.size=262144",
            "max.poll.records=10000");

    Map<String, String> ASCII = Map.of("tokenizer", "ascii");
    Map<String, String> UNICODE = Map.of("tokenizer", "unicode");

    Process launch(Bench bench, Job job) throws IOException;

    /** Takes the pipeline's settings beside its type and topics. */
    static Program sluice(Map<String, String> pipeline) {
        return (bench, job) -> service(bench, job, pipeline, List.of()).process();
    }

    /** The build of {@code --previous}. */
    static Program previous(Map<String, String> pipeline) {
        return (bench, job) -> sluice(pipeline)
                .launch(
                        new Bench(
                                bench.options(),
                                bench.kafka(),
                                bench.options().previous().orElseThrow()),
                        job);
    }

    /** Its pipeline is named "p". */
    static PackagedService service(Bench bench, Job job, Map<String, String> pipeline, List<String> jvmOptions) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "sluice.application-id", job.id(),
                "quarkus.http.port", Integer.toString(job.address().getPort()),
                "sluice.state-dir", job.stateDirectory().toString(),
                "sluice.pipelines.p.type", job.type(),
                "sluice.pipelines.p.source", job.source(),
                "sluice.pipelines.p.target", job.target()));
        pipeline.forEach((name, value) -> settings.put("sluice.pipelines.p." + name, value));
        return bench.launchSluice(jvmOptions, settings);
    }

    static Program textbook(String tokenizer, List<String> settings) {
        return (bench, job) -> {
            List<String> arguments = new ArrayList<>(List.of(
                    "-cp",
                    System.getProperty("java.class.path"),
                    Textbook.class.getName(),
                    job.type(),
                    tokenizer,
                    job.source(),
                    job.target(),
                    "application.id=" + job.id(),
                    "bootstrap.servers=" + bench.kafka().address(),
                    "state.dir=" + job.stateDirectory()));
            arguments.addAll(settings);
            return java(arguments);
        };
    }

    static Process java(List<String> arguments) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ProcessBuilder(
                        Stream.concat(Stream.of(java), arguments.stream()).toList())
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Times a job from launch to its last output being visible to a reader of committed records. */
    default Contest.Trial time(Bench bench, Job job, long amount, Function<String, Finish> finishOfTopic)
            throws IOException {
        bench.kafka().newTopic(job.target(), Corpus.PARTITIONS, Map.of());
        try (Finish finish = finishOfTopic.apply(job.target())) {
            Stopwatch clock = Stopwatch.createStarted();
            Process process = launch(bench, job);
            try {
                while (!finish.isReached()) {
                    Preconditions.checkState(
                            process.isAlive() && clock.elapsed().toMinutes() < 30, "The program did not finish");
                }
                return new Contest.Trial(amount, clock.elapsed().minus(finish.delay()), finish.result());
            } finally {
                process.destroy();
                process.onExit().join();
                bench.deleteTopics(job.id());
                Utils.delete(job.stateDirectory().toFile());
            }
        }
    }
}
