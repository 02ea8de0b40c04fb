package dev.sluice.definitions;

import com.google.common.util.concurrent.Futures;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.TopicLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The topic of definitions, from its creation to its deletion. Calls block, and come one at a time. */
final class DefinitionTopic implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(DefinitionTopic.class);

    private final String name;
    private final Uuid id;
    private final Revisions revisions = new Revisions();
    private final TopicLog log;
    private final ClientSettings clients;
    /** Made by the first change, which most replicas never make. */
    private @Nullable Producer<String, String> producer;

    DefinitionTopic(String name, Uuid id, ClientSettings clients) {
        this.name = name;
        this.id = id;
        log = new TopicLog(name, clients);
        this.clients = clients;
    }

    Uuid id() {
        return id;
    }

    Revisions revisions() {
        return revisions;
    }

    /** Reads to the end, and gives the keys of the records that have won on the way. */
    List<String> catchUp() {
        List<String> won = new ArrayList<>();
        log.readOn((key, value) -> {
            Optional<Definition> definition = Optional.ofNullable(value).flatMap(Envelope::read);
            if (value != null && definition.isEmpty()) {
                LOG.warnf("Topic %s holds a record that is no definition, which is ignored", name);
            } else if (revisions.add(key, definition.orElse(null))) {
                won.add(key);
            }
        });
        return won;
    }

    /** Stores a revision, and reads to the end. False if another record of that revision came first. */
    boolean propose(Definition definition) {
        String key = String.join(
                "/",
                definition.kind(),
                definition.name(),
                Long.toString(definition.revision()),
                Uuid.randomUuid().toString());
        if (producer == null) {
            producer = TopicLog.newWriter(clients);
        }
        Futures.getUnchecked(producer.send(new ProducerRecord<>(name, 0, key, Envelope.write(definition))));
        boolean won = catchUp().contains(key);
        // A tombstone that fails is sent again after the next change.
        for (String obsolete : revisions.obsoleteKeys()) {
            var unused = producer.send(new ProducerRecord<>(name, 0, obsolete, null));
        }
        return won;
    }

    @Override
    public void close() {
        log.close();
        Optional.ofNullable(producer).ifPresent(open -> open.close(Duration.ZERO));
    }
}
