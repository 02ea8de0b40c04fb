package dev.sluice.problem;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.quarkus.resteasy.reactive.jackson.runtime.serialisers.ServerJacksonMessageBodyReader;
import jakarta.enterprise.inject.Instance;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.ext.Provider;
import java.lang.reflect.Type;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveResourceInfo;

/** Reads the bodies of Sluice's own resources as {@link StrictJson}. Quarkus's reader takes all others. */
@Provider
@Consumes(MediaType.APPLICATION_JSON)
public class StrictJsonBodyReader extends ServerJacksonMessageBodyReader {
    private final ObjectReader reader;

    StrictJsonBodyReader(Instance<ObjectMapper> mapper) {
        super(mapper);
        this.reader = StrictJson.readerOf(mapper.get());
    }

    @Override
    public boolean isReadable(Class<?> type, Type generic, ResteasyReactiveResourceInfo method, MediaType mediaType) {
        return OwnResources.contains(type) && super.isReadable(type, generic, method, mediaType);
    }

    @Override
    protected ObjectReader getEffectiveReader() {
        return reader;
    }
}
