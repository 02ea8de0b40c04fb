package dev.sluice.benchmark;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.utils.Utils;

/** A way to run one pipeline: Sluice, or the textbook program. */
@FunctionalInterface
interface Program {
    List<String> TUNED = List.of(
            "num.stream.threads=2",
            "processing.guarantee=exactly_once_v2",
            "commit.interval.ms=1000",
            "statestore.cache.max.bytes=" + (256 << 20),
            "batch.size=262144",
            "max.poll.records=10000");

    /** What to run. All the topics of a run start with its id. */
    record Job(String id, String type, String source, Path stateDirectory) {
        Job(String type, String source) {
            this(Kafka.uniqueName("run"), type, source, Scratch.directory("state"));
        }

        String target() {
            return id + "-output";
        }
    }

    Process launch(Bench bench, Job job) throws IOException;

    static Program sluice(String tokenizer) {
        return (bench, job) -> service(bench, job, tokenizer, List.of()).process();
    }

    /** The build of {@code --previous}. */
    static Program previous(String tokenizer) {
        return (bench, job) -> sluice(tokenizer)
                .launch(
                        new Bench(
                                bench.options(),
                                bench.kafka(),
                                bench.options().previous().orElseThrow()),
                        job);
    }

    /** Its pipeline is named "p". */
    static PackagedService service(Bench bench, Job job, String tokenizer, List<String> jvmOptions) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "sluice.application-id", job.id(),
                "sluice.state-dir", job.stateDirectory().toString(),
                "sluice.pipelines.p.type", job.type(),
                "sluice.pipelines.p.source", job.source(),
                "sluice.pipelines.p.target", job.target()));
        if (!job.type().equals("pipe")) {
            settings.put("sluice.pipelines.p.tokenizer", tokenizer);
        }
        return bench.launchSluice(jvmOptions, settings);
    }

    static Program textbook(String tokenizer, List<String> settings) {
        return (bench, job) -> {
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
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
            command.addAll(settings);
            return new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        };
    }

    /** Tells when a job's output is all there, and what it is. */
    interface Finish extends AutoCloseable {
        /** Waits a moment at most. */
        boolean isReached();

        Object result();

        @Override
        void close();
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
                return new Contest.Trial(amount, clock.elapsed(), finish.result());
            } finally {
                process.destroy();
                process.onExit().join();
                bench.deleteTopics(job.id());
                Utils.delete(job.stateDirectory().toFile());
            }
        }
    }
}
