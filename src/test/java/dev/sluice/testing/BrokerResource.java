package dev.sluice.testing;

import dev.sluice.broker.LocalBroker;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.util.Map;

/** Gives each start of the service under Quarkus JUnit a clean broker and an empty state directory. */
public class BrokerResource implements QuarkusTestResourceLifecycleManager {
    private LocalBroker broker;
    private Kafka kafka;

    @Override
    public Map<String, String> start() {
        broker = LocalBroker.start(Brokers.clean());
        kafka = new Kafka(broker.address());
        return Map.of(
                "kafka.bootstrap.servers", broker.address(),
                "sluice.state-dir", Scratch.directory("state").toString());
    }

    @Override
    public void inject(TestInjector injector) {
        injector.injectIntoFields(kafka, new TestInjector.MatchesType(Kafka.class));
    }

    @Override
    public void stop() {
        kafka.close();
        broker.kill();
    }
}
