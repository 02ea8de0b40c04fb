package dev.sluice.listener;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.sluice.record.RecordWriter;
import dev.sluice.record.TopicFormats;
import io.smallrye.common.annotation.Identifier;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jboss.logging.Logger;

/** Shows each record on one line of the log, in the read format. Past the rate, records are only counted. */
@Singleton
@Identifier(LogTarget.NAME)
class LogTarget implements ListenerTarget {
    static final String NAME = "log";
    private static final Logger LOG = Logger.getLogger("sluice.records");
    private static final int LONGEST_LINE = 4_000;

    /** Embedded JSON can hold line breaks, and any text can hold characters that steer a terminal. */
    private static final CharMatcher CONTROLS = CharMatcher.javaIsoControl().or(CharMatcher.anyOf("\u2028\u2029"));

    private final TopicFormats formats;
    private final int rate;
    private long offeredThisSecond;

    LogTarget(TopicFormats formats, ListenerConfig config) {
        this.formats = formats;
        this.rate = config.logRate().orElse(Integer.MAX_VALUE);
    }

    @Override
    public void deliver(String consumer, List<ConsumerRecord<byte[], byte[]>> records) {
        for (ConsumerRecord<byte[], byte[]> record : records.subList(0, admit(records.size()))) {
            String json = new String(new RecordWriter().render(record, formats.of(record.topic())), UTF_8);
            LOG.infof("%s %s", consumer, CONTROLS.replaceFrom(Ascii.truncate(json, LONGEST_LINE, "..."), ' '));
        }
    }

    private synchronized int admit(int records) {
        if (offeredThisSecond == 0) {
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run)
                    .execute(this::endSecond);
        }
        long room = Math.max(0, rate - offeredThisSecond);
        offeredThisSecond += records;
        return (int) Math.min(room, records);
    }

    private synchronized void endSecond() {
        if (offeredThisSecond > rate) {
            LOG.infof("%d more records are not shown: sluice.listener.log-rate is %d", offeredThisSecond - rate, rate);
        }
        offeredThisSecond = 0;
    }
}
