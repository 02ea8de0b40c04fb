package dev.sluice.produce.send;

import dev.sluice.cluster.OwnChannels;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.operators.multi.MultiOnItemInvoke;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.reactive.messaging.Acknowledgment;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

/**
 * The way to Kafka. A whole batch is one message through the emitter, and reaches the producer in one hop: the
 * connector's own path would cost several hops a record, and retry outside the producer's idempotence.
 */
@ApplicationScoped
public class BatchChannel {
    private final Emitter<Shipment> emitter;

    /** What each event loop has for each dispatcher since its last turn. */
    private final ThreadLocal<Map<Dispatcher, List<Batch>>> gathered = ThreadLocal.withInitial(HashMap::new);

    record Shipment(List<Batch> batches, Dispatcher dispatcher) {
        void send() {
            dispatcher.send(batches);
        }
    }

    // The budget for writes bounds the buffer, in bytes.
    BatchChannel(
            @Channel(OwnChannels.BATCHES) @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) Emitter<Shipment> emitter) {
        this.emitter = emitter;
    }

    /**
     * Takes a batch that is not empty, on an event loop. It leaves with the others that the loop is reading just now, since
     * waking the sending thread costs more than a small batch. Those of one loop for one dispatcher stay in order.
     */
    public void send(Batch batch, Dispatcher dispatcher) {
        Map<Dispatcher, List<Batch>> waiting = gathered.get();
        if (waiting.isEmpty()) {
            Vertx.currentContext().runOnContext(afterReading -> ship(waiting));
        }
        waiting.computeIfAbsent(dispatcher, any -> new ArrayList<>()).add(batch);
    }

    /** Completes when this loop's batches have left, so that a caller's next request cannot overtake them on another. */
    public Future<Void> shipped() {
        return Future.future(shipped -> Vertx.currentContext().runOnContext(shipped::complete));
    }

    private void ship(Map<Dispatcher, List<Batch>> waiting) {
        Map<Dispatcher, List<Batch>> leaving = Map.copyOf(waiting);
        waiting.clear();
        leaving.forEach((dispatcher, batches) -> emit(new Shipment(batches, dispatcher)));
    }

    private void emit(Shipment shipment) {
        try {
            emitter.send(Message.of(shipment));
        } catch (RuntimeException closed) {
            shipment.batches().forEach(batch -> batch.refuse(Dispatcher.closed()));
        }
    }

    @Incoming(OwnChannels.BATCHES)
    @Outgoing(OwnChannels.RECORDS)
    @Acknowledgment(Acknowledgment.Strategy.NONE)
    Multi<Message<byte[]>> deliver(Multi<Message<Shipment>> shipments) {
        // Multi.invoke would capture and restore thread context around each batch.
        return new MultiOnItemInvoke<>(
                        shipments, shipment -> shipment.getPayload().send())
                .onItem()
                .ignoreAsUni()
                .onItem()
                .transformToMulti(end -> Multi.createFrom().empty());
    }
}
