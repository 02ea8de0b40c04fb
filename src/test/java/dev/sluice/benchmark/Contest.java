package dev.sluice.benchmark;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;

/** Runs contenders in turn on the same work, checks that their results agree, and prints medians and ratios. */
final class Contest {
    private final Options options;
    private final String title;
    private final String unit;
    private final Map<String, Callable<Trial>> contenders = new LinkedHashMap<>();
    private Object agreed;

    /**
     * One run of one contender.
     *
     * @param amount how much was done, in the contest's unit
     * @param result equal for every run that did the work right
     * @param others further figures by name, such as "p99 ms"
     */
    record Trial(long amount, Duration elapsed, Object result, Map<String, Double> others) {
        Trial(long amount, Duration elapsed, Object result) {
            this(amount, elapsed, result, Map.of());
        }

        double seconds() {
            return elapsed.toNanos() / 1e9;
        }

        double rate() {
            return amount / seconds();
        }
    }

    /** The unit is what a trial's amount counts, such as "words". */
    Contest(Options options, String title, String unit) {
        this.options = options;
        this.title = title;
        this.unit = unit;
    }

    /** A contender that is run again and again for so long before its first run counts, for the JIT's sake. */
    static Callable<Trial> warmed(Duration warmUp, Callable<Trial> contender) {
        Stopwatch warming = Stopwatch.createUnstarted();
        return () -> {
            if (!warming.isRunning()) {
                warming.start();
            }
            while (warming.elapsed().compareTo(warmUp) < 0) {
                contender.call();
            }
            return contender.call();
        };
    }

    /** Ratios compare the first contender with each of the others. */
    Contest add(String name, Callable<Trial> contender) {
        if (options.only().map(only -> only.matcher(name).find()).orElse(true)) {
            contenders.put(name, contender);
        }
        return this;
    }

    /** Only where {@code --previous} names a build. */
    Contest addPrevious(Callable<Trial> contender) {
        return options.previous().isPresent() ? add("Previous build", contender) : this;
    }

    /** The result that every run must give, where it is known beforehand. Otherwise the first run's is. */
    Contest expecting(Object result) {
        agreed = result;
        return this;
    }

    /** Takes turns, so that a machine that slows down over time favours nobody. */
    void run() throws Exception {
        ListMultimap<String, Trial> trials = LinkedListMultimap.create();
        for (int run = 1; run <= options.runs(); run++) {
            for (Map.Entry<String, Callable<Trial>> contender : contenders.entrySet()) {
                Trial trial = contender.getValue().call();
                agreed = agreed == null ? trial.result() : agreed;
                Preconditions.checkState(
                        agreed.equals(trial.result()),
                        "%s: %s gave %s, not %s",
                        title,
                        contender.getKey(),
                        trial.result(),
                        agreed);
                System.err.printf(Locale.ROOT, "  run %d, %s: %.2f s%n", run, contender.getKey(), trial.seconds());
                trials.put(contender.getKey(), trial);
            }
        }
        print(trials);
    }

    private void print(ListMultimap<String, Trial> trials) {
        if (trials.isEmpty()) {
            return;
        }
        String first = trials.keySet().iterator().next();
        double firstRate = median(trials.get(first), Trial::rate);
        System.out.printf(
                "%n%s; the results agree%n%-36s %9s %14s   %s%n", title, "", "seconds", unit + "/s", first + " is");
        Multimaps.asMap(trials).forEach((name, runs) -> {
            double rate = median(runs, Trial::rate);
            System.out.printf(
                    Locale.ROOT,
                    "%-36s %9.2f %,14.0f   %6.2fx",
                    name,
                    median(runs, Trial::seconds),
                    rate,
                    firstRate / rate);
            for (String figure : new TreeSet<>(runs.get(0).others().keySet())) {
                System.out.printf(
                        Locale.ROOT,
                        "   %s %,.1f",
                        figure,
                        median(runs, run -> run.others().get(figure)));
            }
            System.out.println();
        });
    }

    private static double median(List<Trial> runs, ToDoubleFunction<Trial> figure) {
        return Quantiles.median().compute(runs.stream().mapToDouble(figure).toArray());
    }
}
