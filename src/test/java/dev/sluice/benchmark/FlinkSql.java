package dev.sluice.benchmark;

import com.google.common.base.Preconditions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The pipelines in Flink SQL, tuned. Each declares only the columns that it needs. */
enum FlinkSql implements Program {
    PIPE("""
            CREATE TABLE lines (line BYTES) WITH ({source}, 'format' = 'raw');
            CREATE TABLE copies (line BYTES) WITH ({target}, 'connector' = 'kafka', 'format' = 'raw');
            INSERT INTO copies SELECT line FROM lines"""),
    WORD_COUNT("""
            CREATE TABLE lines (line STRING) WITH ({source}, 'format' = 'raw');
            CREATE TABLE counts (word STRING PRIMARY KEY NOT ENFORCED, total BIGINT)
              WITH ({target}, {upsert}, 'value.format' = 'raw');
            INSERT INTO counts SELECT word, COUNT(*)
              FROM lines CROSS JOIN UNNEST(REGEXP_EXTRACT_ALL(LOWER(line), '\\w+', 0)) AS words (word)
              GROUP BY word"""),
    MASK("""
            CREATE TABLE events (id BIGINT, `time` STRING, url STRING, status STRING, amount DECIMAL(18, 2),
              `user` STRING, card STRING, country STRING) WITH ({source}, 'format' = 'json');
            CREATE TABLE masked (id BIGINT, `time` STRING, url STRING, status STRING, amount DECIMAL(18, 2),
              `user` STRING, email STRING, card STRING, country STRING)
              WITH ({target}, 'connector' = 'kafka', 'format' = 'json');
            INSERT INTO masked SELECT id, `time`, url, status, amount, `user`, '***', card, country
              FROM events WHERE status <> 'test'"""),
    TOTALS("""
            CREATE TABLE events (url STRING, status STRING, amount DECIMAL(18, 2)) WITH ({source}, 'format' = 'json');
            CREATE TABLE totals (url STRING PRIMARY KEY NOT ENFORCED, orders BIGINT, revenue DECIMAL(38, 2))
              WITH ({target}, {upsert}, 'value.format' = 'json');
            INSERT INTO totals SELECT url, COUNT(*), SUM(amount) FROM events WHERE status <> 'test' GROUP BY url"""),
    /** Its source is bounded, as nothing else would close the last window. */
    WINDOWS("""
            CREATE TABLE events (url STRING, status STRING, amount DECIMAL(18, 2), `time` TIMESTAMP_LTZ(3),
              WATERMARK FOR `time` AS `time` - INTERVAL '0.001' SECOND)
              WITH ({source}, 'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601',
                'scan.bounded.mode' = 'latest-offset');
            CREATE TABLE minutes (id STRING PRIMARY KEY NOT ENFORCED, orders BIGINT, revenue DECIMAL(38, 2))
              WITH ({target}, {upsert}, 'value.format' = 'json');
            INSERT INTO minutes
              SELECT CAST(EXTRACT(EPOCH FROM window_start) AS STRING) || ' ' || url, COUNT(*), SUM(amount)
              FROM TUMBLE(TABLE events, DESCRIPTOR(`time`), INTERVAL '1' MINUTE)
              WHERE status <> 'test' GROUP BY window_start, window_end, url""");

    private static final Path JARS = Path.of("target", "flink");
    private static final List<String> JVM =
            List.of("-Xms2g", "-Xmx8g", "-XX:+UseParallelGC", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error");
    private static final List<String> SETTINGS = List.of(
            "parallelism.default=2",
            "pipeline.object-reuse=true",
            "table.exec.mini-batch.enabled=true",
            "table.exec.mini-batch.allow-latency=2s",
            "table.exec.mini-batch.size=1000000",
            "table.optimizer.agg-phase-strategy=TWO_PHASE",
            "table.exec.sink.upsert-materialize=NONE",
            "table.local-time-zone=UTC",
            "execution.checkpointing.interval=5s",
            "state.backend.type=hashmap",
            "taskmanager.memory.managed.size=1g",
            "restart-strategy.type=none",
            "jobmanager.bind-host=127.0.0.1",
            "taskmanager.bind-host=127.0.0.1",
            "rest.bind-address=127.0.0.1");
    private static final String SOURCE = """
            'connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s', 'properties.group.id' = '%s',
            'scan.startup.mode' = 'earliest-offset', 'properties.max.poll.records' = '10000',
            'properties.receive.buffer.bytes' = '-1'""";
    /** Batches as Sluice's pipelines do, and like them does not compress. */
    private static final String TARGET = """
            'topic' = '%s', 'properties.bootstrap.servers' = '%s', 'sink.delivery-guarantee' = 'at-least-once',
            'properties.batch.size' = '262144', 'properties.linger.ms' = '20', 'properties.send.buffer.bytes' = '-1'""";

    private static final String UPSERT =
            "'connector' = 'upsert-kafka', 'key.format' = 'raw', 'value.fields-include' = 'EXCEPT_KEY'";

    private final String script;

    FlinkSql(String script) {
        this.script = script;
    }

    @Override
    public Process launch(Bench bench, Job job) throws IOException {
        Preconditions.checkState(Files.isDirectory(JARS), "Flink's jars come with ./mvnw -Pbenchmark package");
        String broker = bench.kafka().address();
        List<String> arguments = new ArrayList<>(JVM);
        arguments.addAll(List.of(
                "-Djava.io.tmpdir=" + job.stateDirectory(),
                "-cp",
                JARS + File.separator + "*" + File.pathSeparator + Path.of("target", "test-classes"),
                FlinkMain.class.getName(),
                script.replace("{source}", SOURCE.formatted(job.source(), broker, job.id()))
                        .replace("{target}", TARGET.formatted(job.target(), broker))
                        .replace("{upsert}", UPSERT),
                "execution.checkpointing.dir=" + job.stateDirectory().toUri()));
        arguments.addAll(SETTINGS);
        arguments.addAll(bench.options().flink());
        return Program.java(arguments);
    }
}
