package dev.sluice.faults;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Programs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Two replicas of one deployment, either of which may be down. */
final class Replicas implements AutoCloseable {
    static final int COUNT = 2;
    private static final List<String> JVM = List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private final AtomicReferenceArray<PackagedService> running = new AtomicReferenceArray<>(COUNT);
    private final List<PackagedService> all = new CopyOnWriteArrayList<>();

    Replicas(Map<String, String> settings) {
        IntStream.range(0, COUNT).forEach(index -> put(index, PackagedService.launch(JVM, settings)));
        all.forEach(PackagedService::awaitReady);
    }

    PackagedService get(int index) {
        return running.get(index);
    }

    /** Any that lives, as a load balancer would choose. */
    PackagedService any(Random random) {
        int first = random.nextInt(COUNT);
        return get(first).process().isAlive() ? get(first) : get(1 - first);
    }

    /** Callers get the new process once it is ready. */
    void killAndRestart(int index) {
        get(index).kill();
        PackagedService next = get(index).relaunch();
        all.add(next);
        running.set(index, next.awaitReady());
    }

    void pause(int index, Duration time) {
        Programs.signal("STOP", get(index).process().pid());
        Uninterruptibles.sleepUninterruptibly(time);
        Programs.signal("CONT", get(index).process().pid());
    }

    String logs() {
        return all.stream().map(PackagedService::log).collect(Collectors.joining());
    }

    private void put(int index, PackagedService service) {
        all.add(service);
        running.set(index, service);
    }

    @Override
    public void close() {
        all.forEach(PackagedService::close);
    }
}
