package dev.sluice.produce.send;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.operators.multi.MultiOnItemInvoke;
import jakarta.enterprise.context.ApplicationScoped;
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
    static final String RECORDS = "records";
    private static final String BATCHES = "batches";

    private final Emitter<Shipment> emitter;

    record Shipment(Batch batch, Outlet outlet) {
        void send() {
            outlet.send(batch);
        }
    }

    // Admission bounds the buffer, in bytes.
    BatchChannel(@Channel(BATCHES) @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) Emitter<Shipment> emitter) {
        this.emitter = emitter;
    }

    /** Takes a batch that is not empty. Batches that one event loop sends to one outlet stay in order. */
    public void send(Batch batch, Outlet outlet) {
        emitter.send(Message.of(new Shipment(batch, outlet)));
    }

    @Incoming(BATCHES)
    @Outgoing(RECORDS)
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
