package dev.sluice.benchmark;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs SQL on a Flink mini cluster, in a JVM that has no libraries but Flink's. It calls them by reflection, so that the
 * tests compile without them.
 */
public final class FlinkMain {
    private FlinkMain() {}

    /** Takes a script whose last statement is the job, and then Flink's settings as {@code name=value}. */
    public static void main(String[] arguments) throws IOException {
        Map<String, String> settings = new HashMap<>();
        Arrays.stream(arguments)
                .skip(1)
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> settings.put(pair[0], pair[1]));
        new Thread(() -> {
                    try {
                        run(arguments[0], settings);
                    } catch (ReflectiveOperationException failure) {
                        failure.printStackTrace();
                        Runtime.getRuntime().halt(1);
                    }
                })
                .start();
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    private static void run(String script, Map<String, String> settings) throws ReflectiveOperationException {
        Class<?> configuration = Class.forName("org.apache.flink.configuration.Configuration");
        Class<?> environment = Class.forName("org.apache.flink.table.api.TableEnvironment");
        Object tables = environment
                .getMethod("create", configuration)
                .invoke(null, configuration.getMethod("fromMap", Map.class).invoke(null, settings));
        Object result = null;
        for (String statement : script.split(";")) {
            result = environment.getMethod("executeSql", String.class).invoke(tables, statement);
        }
        Class.forName("org.apache.flink.table.api.TableResult")
                .getMethod("await")
                .invoke(result);
    }
}
