package dev.sluice.record;

import com.fasterxml.jackson.databind.type.TypeFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link JavaSerializer} writes, and runs no code of a class that the type does not declare. A channel names a
 * subclass whose constructor gives the type.
 */
public class JavaDeserializer<T> implements Deserializer<T> {
    private final Class<T> type;
    private final AllowedClasses allowed;

    public JavaDeserializer(Class<T> type) {
        this.type = type;
        this.allowed = new AllowedClasses(TypeFactory.defaultInstance().constructType(type));
    }

    @Override
    public @Nullable T deserialize(String topic, byte @Nullable [] stored) {
        if (stored == null) {
            return null;
        }
        try (ObjectInputStream in = new ApplicationObjects(stored)) {
            in.setObjectInputFilter(allowed.filterFor(stored.length));
            Object value = in.readObject();
            if (!type.isInstance(value)) {
                throw new SerializationException("it holds an object of another class");
            }
            return type.cast(value);
        } catch (InvalidClassException refused) {
            throw new SerializationException(
                    "it holds another class or version, or is past the depth or size limit", refused);
        } catch (IOException | ClassNotFoundException malformed) {
            throw new SerializationException("it is not a serialized object of a known class", malformed);
        }
    }

    /** Resolves classes as the application does, which matters under live coding. */
    private static final class ApplicationObjects extends ObjectInputStream {
        ApplicationObjects(byte[] stored) throws IOException {
            super(new ByteArrayInputStream(stored));
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws ClassNotFoundException {
            return Class.forName(description.getName(), false, JavaDeserializer.class.getClassLoader());
        }
    }
}
