package dev.sluice.operations.nativeimage;

import com.google.common.util.concurrent.Futures;
import com.sun.jdi.ArrayReference;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.ClassObjectReference;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VMDisconnectedException;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.EventRequest;
import dev.sluice.operations.nativeimage.Lookup.Kind;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Does the job of GraalVM's tracing agent with the JDK's debugger interface. It records only what an executable does
 * when it runs: Quarkus's static start-up, and class initializers, run while the image is built.
 */
final class LookupTracer {
    private static final String APPLICATION = "io.quarkus.runner.ApplicationImpl";

    private static final Predicate<String> JDK_OR_GENERATED = Pattern.compile(
                    "^(java|javax|jdk|sun|com\\.sun|io\\.quarkus\\.runner\\.recorded)\\.|(_Bean|CMImpl)#")
            .asPredicate();
    private static final Predicate<String> LOOKING_UP = Pattern.compile(
                    "^java\\.lang\\.(Class#(forName|newInstance|getResource)|ClassLoader#|reflect\\.(Constructor|Method|Field)#|invoke\\.MethodHandles\\$Lookup#)")
            .asPredicate();

    private record Probe(String type, String method, Kind kind) {}

    private static final List<Probe> PROBES = List.of(
            new Probe("java.lang.Class", "forName", Kind.CLASS),
            new Probe("java.lang.invoke.MethodHandles$Lookup", "findClass", Kind.CLASS),
            // Array.newInstance itself is called too often to trace.
            new Probe("com.fasterxml.jackson.databind.type.ArrayType", "<init>", Kind.ARRAY),
            new Probe("java.lang.reflect.Constructor", "newInstanceWithCaller", Kind.CONSTRUCTOR),
            new Probe("java.lang.reflect.Method", "invoke", Kind.METHOD),
            new Probe("java.lang.reflect.Field", "getFieldAccessor", Kind.FIELD),
            new Probe("java.io.ObjectStreamClass", "<init>", Kind.SERIALIZATION),
            new Probe("java.lang.ClassLoader", "getResourceAsStream", Kind.RESOURCE),
            new Probe("java.lang.ClassLoader", "getResource", Kind.RESOURCE));

    private final ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(candidate -> candidate.transport().name().equals("dt_socket"))
            .findAny()
            .orElseThrow();
    private final Map<String, Connector.Argument> arguments = connector.defaultArguments();
    private final Set<Lookup> lookups = new HashSet<>();
    private final Predicate<String> initializedAtRunTime;
    private final String address;
    private final FutureTask<Set<Lookup>> trace = new FutureTask<>(this::follow);

    LookupTracer(Predicate<String> initializedAtRunTime) throws IOException, IllegalConnectorArgumentsException {
        this.initializedAtRunTime = initializedAtRunTime;
        arguments.get("localAddress").setValue("127.0.0.1");
        address = connector.startListening(arguments);
        Thread follower = new Thread(trace);
        follower.setDaemon(true);
        follower.start();
    }

    /** For the JVM that is to be traced. */
    String jvmOption() {
        return "-agentlib:jdwp=transport=dt_socket,suspend=y,address=" + address;
    }

    /** Once that JVM has ended. */
    Set<Lookup> lookups() {
        return Futures.getUnchecked(trace);
    }

    private Set<Lookup> follow() throws Exception {
        VirtualMachine jvm = connector.accept(arguments);
        connector.stopListening(arguments);
        awaitClass(jvm, APPLICATION);
        try {
            while (true) {
                EventSet events = jvm.eventQueue().remove();
                for (Event event : events) {
                    handle(event);
                }
                events.resume();
            }
        } catch (VMDisconnectedException ended) {
            return lookups;
        } catch (IncompatibleThreadStateException | RuntimeException failure) {
            jvm.dispose();
            throw failure;
        }
    }

    private void handle(Event event) throws IncompatibleThreadStateException {
        VirtualMachine jvm = event.virtualMachine();
        if (event instanceof ClassPrepareEvent loaded) {
            if (loaded.referenceType().name().equals(APPLICATION)) {
                breakAt(loaded.referenceType(), "doStart", null);
            } else {
                plant(loaded.referenceType());
            }
        } else if (event instanceof BreakpointEvent hit && hit.request().getProperty(Kind.class) instanceof Kind kind) {
            note(kind, hit.thread());
        } else if (event instanceof BreakpointEvent) {
            PROBES.stream().map(Probe::type).distinct().forEach(type -> {
                awaitClass(jvm, type);
                jvm.classesByName(type).forEach(LookupTracer::plant);
            });
        }
    }

    private static void awaitClass(VirtualMachine jvm, String name) {
        var request = jvm.eventRequestManager().createClassPrepareRequest();
        request.addClassFilter(name);
        request.enable();
    }

    private static void plant(ReferenceType type) {
        PROBES.stream()
                .filter(probe -> probe.type().equals(type.name()))
                .forEach(probe -> breakAt(type, probe.method(), probe.kind()));
    }

    private static void breakAt(ReferenceType type, String name, Kind kind) {
        for (var method : type.methodsByName(name)) {
            if (method.declaringType().equals(type)) {
                EventRequest request =
                        type.virtualMachine().eventRequestManager().createBreakpointRequest(method.location());
                request.putProperty(Kind.class, kind);
                request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
                request.enable();
            }
        }
    }

    private void note(Kind kind, ThreadReference thread) throws IncompatibleThreadStateException {
        StackFrame frame = thread.frame(0);
        Lookup lookup =
                switch (kind) {
                    case CLASS, ARRAY, RESOURCE, SERIALIZATION ->
                        new Lookup(
                                kind,
                                frame.getArgumentValues().stream()
                                        .map(LookupTracer::text)
                                        .collect(Collectors.joining()),
                                "");
                    case CONSTRUCTOR -> new Lookup(kind, field(frame, "clazz"), "<init>");
                    case METHOD, FIELD -> new Lookup(kind, field(frame, "clazz"), field(frame, "name"));
                };
        if (lookups.contains(lookup)
                || lookup.owner().isEmpty()
                || lookup.owner().contains("$$Lambda")) {
            return;
        }
        List<StackFrame> stack = thread.frames();
        if (stack.stream().noneMatch(this::runsInTheBuild) && (kind == Kind.SERIALIZATION || !needsNoMetadata(stack))) {
            lookups.add(lookup);
        }
    }

    /**
     * GraalVM itself serves the JDK's own lookups, of annotations, generic types, enum constants and providers, and
     * resolves the constant names in the code that Quarkus generates.
     */
    private static boolean needsNoMetadata(List<StackFrame> stack) {
        return stack.stream()
                .map(frame -> frame.location().declaringType().name() + "#"
                        + frame.location().method().name())
                .dropWhile(LOOKING_UP)
                .findFirst()
                .filter(JDK_OR_GENERATED)
                .isPresent();
    }

    private boolean runsInTheBuild(StackFrame frame) {
        return frame.location().method().isStaticInitializer()
                && !initializedAtRunTime.test(frame.location().declaringType().name());
    }

    private static String field(StackFrame frame, String name) {
        ObjectReference self = frame.thisObject();
        return text(self.getValue(self.referenceType().fieldByName(name)));
    }

    /** A string, or the name of a class or of an array's. Other values give nothing. */
    private static String text(Value value) {
        if (value instanceof ClassObjectReference type) {
            return type.reflectedType().name();
        }
        if (value instanceof ArrayReference array) {
            return array.referenceType().name();
        }
        return value instanceof StringReference string ? string.value() : "";
    }
}
