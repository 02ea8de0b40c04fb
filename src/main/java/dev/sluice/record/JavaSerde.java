package dev.sluice.record;

import com.fasterxml.jackson.databind.JavaType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.Map;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;

/** Java object serialization of one class, byte for byte as Apache Commons' {@code SerializationUtils} writes it. */
final class JavaSerde implements Serializer<Object>, Deserializer<Object> {
    private final JavaType type;
    private final AllowedClasses allowed;

    JavaSerde(JavaType type) {
        this.type = type;
        this.allowed = new AllowedClasses(type);
    }

    @Override
    public byte[] serialize(String topic, Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException failure) {
            throw new SerializationException(failure.toString(), failure);
        }
        return bytes.toByteArray();
    }

    @Override
    public Object deserialize(String topic, byte[] stored) {
        try (ObjectInputStream in = new ApplicationObjects(stored)) {
            in.setObjectInputFilter(allowed.filterFor(stored.length));
            Object value = in.readObject();
            if (!type.getRawClass().isInstance(value)) {
                throw new SerializationException("it holds an object of another class");
            }
            return value;
        } catch (InvalidClassException refused) {
            throw new SerializationException(
                    "it holds another class or version, or is past the depth or size limit", refused);
        } catch (IOException | ClassNotFoundException malformed) {
            throw new SerializationException("it is not a serialized object of a known class", malformed);
        }
    }

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
        // The class, given at construction, is all that there is to set.
    }

    @Override
    public void close() {
        // Nothing is held open.
    }

    /** Resolves classes as the application does, which matters under live coding. */
    private static final class ApplicationObjects extends ObjectInputStream {
        ApplicationObjects(byte[] stored) throws IOException {
            super(new ByteArrayInputStream(stored));
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws ClassNotFoundException {
            return Class.forName(description.getName(), false, JavaSerde.class.getClassLoader());
        }
    }
}
