package dev.sluice.record;

import com.google.common.base.Throwables;
import io.quarkus.runtime.configuration.ConfigurationException;

/** Loads a class that a setting names. A failure stops start-up, naming the setting. */
public final class ConfiguredClass {
    private ConfiguredClass() {}

    public static String topicSetting(String topic, String name) {
        return "sluice.topics.\"" + topic + "\"." + name;
    }

    public static <T> Class<? extends T> load(String setting, String className, Class<T> kind) {
        try {
            // The context loader is the one that live coding replaces.
            return Class.forName(className, true, Thread.currentThread().getContextClassLoader())
                    .asSubclass(kind);
        } catch (ClassNotFoundException missing) {
            throw new ConfigurationException(setting + " names " + className + ", and there is no such class", missing);
        } catch (ClassCastException other) {
            throw new ConfigurationException(
                    setting + " names " + className + ", which is not a " + kind.getName(), other);
        }
    }

    public static <T> T create(
            String setting, String className, Class<T> kind, java.util.function.Consumer<T> configure) {
        Class<? extends T> type = load(setting, className, kind);
        try {
            T instance = type.getConstructor().newInstance();
            configure.accept(instance);
            return instance;
        } catch (NoSuchMethodException | IllegalAccessException hidden) {
            throw new ConfigurationException(
                    setting + " names " + className + ", which needs a public constructor without parameters", hidden);
        } catch (ReflectiveOperationException | RuntimeException failure) {
            throw new ConfigurationException(
                    setting + " names " + className + ", which failed to start: " + Throwables.getRootCause(failure),
                    failure);
        }
    }
}
