package dev.sluice.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdvertisedAddressTest {
    @ParameterizedTest
    @ValueSource(strings = {"sluice-0.sluice:8080", "10.1.2.3:443", "[::1]:8443"})
    void takesHostAndPort(String address) {
        Announcement announced = new Announcement("0a1b", URI.create("https://" + AdvertisedAddress.parse(address)));

        assertThat(announced.address()).hasToString("https://" + address);
        assertThat(Announcement.of(announced.clientId())).contains(announced);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sluice-0", "http://sluice-0:8080", ":8080", "a b:1", "a:0", "a:99999", "a/b:1", "u@a:1"})
    void refusesAnythingElse(String address) {
        assertThatThrownBy(() -> AdvertisedAddress.parse(address))
                .hasMessageContaining("sluice.advertised-address must be host:port");
    }
}
