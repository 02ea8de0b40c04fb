package dev.sluice.operations;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;

/** Starts the service. */
@QuarkusMain
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // RequestTargets does this job: Quarkus refuses most raw UTF-8, and gives no reason. It reads the property
        // once,
        // so dev mode and the native build set it too.
        System.setProperty("vertx.disableURIValidation", "true");
        Quarkus.run(arguments);
    }
}
