package dev.sluice.operations;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.introspect.BasicBeanDescription;
import com.fasterxml.jackson.databind.introspect.BasicClassIntrospector;
import com.fasterxml.jackson.databind.introspect.ClassIntrospector;
import com.fasterxml.jackson.databind.util.ClassUtil;
import io.quarkus.jackson.ObjectMapperCustomizer;
import jakarta.inject.Singleton;

/**
 * Keeps Jackson from searching the JDK's collections for annotations, which they never have. The search meets the
 * {@code E[]} of a private constructor, and so needs the array class of every element type, which a native image lacks.
 */
@Singleton
class OpaqueCollections implements ObjectMapperCustomizer {
    @Override
    public void customize(ObjectMapper mapper) {
        mapper.setConfig(mapper.getSerializationConfig().with(new Introspector()));
    }

    private static final class Introspector extends BasicClassIntrospector {
        private static final long serialVersionUID = 1;

        @Override
        public BasicBeanDescription forSerialization(SerializationConfig config, JavaType type, MixInResolver mixIns) {
            return type.isContainerType() && ClassUtil.isJDKClass(type.getRawClass())
                    ? forClassAnnotations(config, type, mixIns)
                    : super.forSerialization(config, type, mixIns);
        }

        @Override
        public ClassIntrospector copy() {
            return new Introspector();
        }
    }
}
