package dev.sluice.testing;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import java.net.URI;
import org.junit.jupiter.api.BeforeEach;

/**
 * The base of tests that use the service over HTTP and check with an independent Kafka client. They inject no bean, so
 * the same class can run against the packaged service.
 */
@QuarkusTestResource(BrokerResource.class)
public abstract class ServiceTest {
    protected Kafka kafka;
    protected Api api;

    @TestHTTPResource
    URI base;

    @BeforeEach
    void connect() {
        api = new Api(base);
    }

    protected static String records(String topic) {
        return "/api/topics/" + topic + "/records";
    }
}
