package dev.sluice.legacy;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;

/** Translates one file. What today's client would refuse is left out, and a note says so. */
final class Translator {
    private final Client client;
    private final Map<String, String> given;
    private final Map<String, String> properties = new LinkedHashMap<>();
    private final List<Translation.Note> notes = new ArrayList<>();

    private Translator(Client client, Map<String, String> given) {
        this.client = client;
        this.given = given;
    }

    static Translation translate(Client client, PropertiesFile file) {
        Translator translator = new Translator(client, file.settings());
        file.repeated().forEach(key -> translator.note(key, "It is set more than once; the last value counts."));
        file.settings().forEach(translator::translate);
        translator.complete();
        try {
            client.checkTogether(translator.properties);
        } catch (KafkaException conflict) {
            throw new Problem(
                    ErrorCode.INVALID_CONFIG,
                    "Today's " + client + " refuses these settings together: " + conflict.getMessage());
        }
        return new Translation(translator.properties, translator.notes);
    }

    private void translate(String key, String value) {
        OldKey old = client.oldKeys().get(key);
        if (!client.knows(key)) {
            leaveOut(key, whyUnknown(key));
        } else if (value.isEmpty()) {
            leaveOut(key, "It has no value.");
        } else if (old == null) {
            put(key, key, value);
        } else if (key.equals("queue.buffering.max.ms")
                && !given.getOrDefault("producer.type", "async").equalsIgnoreCase("async")) {
            leaveOut(key, "0.8 applied it only with producer.type=async; as linger.ms it would delay every send.");
        } else {
            convert(old, value);
        }
    }

    private void convert(OldKey old, String value) {
        String key = old.name();
        String replacement = old.replacement();
        String converted = old.convert().apply(value);
        if (replacement == null || converted == null) {
            leaveOut(key, old.fate());
        } else if (!replacement.equals(key)
                && (given.containsKey(replacement) || properties.containsKey(replacement))) {
            leaveOut(key, "Today it is " + replacement + ", which another line of the file sets.");
        } else if (put(key, replacement, converted) && !(replacement.equals(key) && converted.equals(value))) {
            note(key, ("Now " + replacement + "=" + properties.get(replacement) + ". " + old.advice()).strip());
        }
    }

    /** Takes {@code GZIP} for {@code gzip}, as 0.8 did. */
    private boolean put(String givenKey, String key, String value) {
        String refusal = "";
        for (String spelling : List.of(value, Ascii.toLowerCase(value))) {
            try {
                client.check(key, spelling);
                properties.put(key, spelling);
                return true;
            } catch (ConfigException refused) {
                refusal = refused.getMessage();
            }
        }
        leaveOut(givenKey, refusal + ".");
        return false;
    }

    private String whyUnknown(String key) {
        if (client.other().knows(key)) {
            return "It is a setting of the " + client.other() + ", which a " + client + " ignores.";
        }
        return Spelling.nearest(
                        key, Sets.union(client.currentKeys(), client.oldKeys().keySet()))
                .map(meant -> "No " + client + " has this key. Did you mean " + meant + "?"
                        + Optional.ofNullable(client.oldKeys().get(meant))
                                .map(old -> " " + old.fate())
                                .orElse(""))
                .orElse(
                        key.startsWith("zookeeper.")
                                ? OldConsumerKeys.NO_ZOOKEEPER
                                : "No " + client + " has this key. Copy it over if a class of your own reads it.");
    }

    /** Deals with what the file does not say. */
    private void complete() {
        if (!properties.containsKey("bootstrap.servers")) {
            note("bootstrap.servers", "Add it, with the host:port of some brokers; the file names none.");
        }
        if (client == Client.PRODUCER) {
            completeProducer();
        } else if (!properties.containsKey("group.id") && properties.remove("enable.auto.commit") != null) {
            leaveOut("enable.auto.commit", "It needs a group.id.");
        }
        client.byteSerdes().forEach((key, bytes) -> {
            if (properties.putIfAbsent(key, bytes) == null) {
                note(key, "Added, since today's client needs it. It leaves bytes as they are, as 0.8 did by default.");
            }
        });
    }

    private void completeProducer() {
        String encoder = given.get("serializer.class");
        if (encoder != null && properties.putIfAbsent("key.serializer", OldProducerKeys.serializer(encoder)) == null) {
            note("key.serializer", "Added, since 0.8 used serializer.class for keys too.");
        }
        if (!properties.containsKey("acks")) {
            note("acks", "The default changed: a send now waits for all in-sync replicas.");
        }
        if (given.getOrDefault("partitioner.class", "").isEmpty()) {
            note("partitioner.class", OldProducerKeys.PARTITIONER_CHANGED);
        }
    }

    private void leaveOut(String key, String reason) {
        note(key, "Left out. " + reason);
    }

    private void note(String key, String message) {
        notes.add(new Translation.Note(key, message));
    }
}
