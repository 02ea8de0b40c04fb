package dev.sluice.produce;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.Problem;
import dev.sluice.produce.send.Batch;
import dev.sluice.produce.send.RecordsChannel;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jboss.logging.Logger;

/** Counts what became of the records that were sent. */
@Startup
@Singleton
class WriteMetrics {
    private static final Logger LOG = Logger.getLogger(WriteMetrics.class);

    private final Counter written;
    private final Counter bytes;
    private final Counter failed;
    private final Counter lost;

    WriteMetrics(MeterRegistry meters) {
        written = meters.counter("sluice.writes.records");
        bytes = meters.counter("sluice.writes.bytes");
        failed = meters.counter("sluice.writes.failures");
        lost = meters.counter("sluice.writes.lost");
    }

    /** The channel's producer keeps these for every topic that callers write to. */
    @Produces
    @Singleton
    static MeterFilter withoutSeriesForEachTopic(RecordsChannel channel) {
        return MeterFilter.deny(meter -> meter.getName().startsWith("kafka.producer.topic.")
                && Objects.equals(meter.getTag("client.id"), channel.settings().get(ProducerConfig.CLIENT_ID_CONFIG)));
    }

    void answered(Batch batch) {
        int failures = batch.failedRecords();
        written.increment(batch.records().size() - failures);
        bytes.increment((double) batch.storedBytes());
        failed.increment(failures);
    }

    /** For records whose caller got a 202, and so never hears of the failure. */
    void lost(String topic, long records, Problem reason) {
        lost.increment((double) records);
        LOG.errorf(
                "%d accepted records for %s may not be stored. %s",
                records, KafkaProblems.topic(topic), reason.detail());
    }
}
