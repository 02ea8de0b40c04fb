package dev.sluice.benchmark;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded events over one past hour, in order of time. Every fourth takes the next URL of a round through all of them,
 * so that each occurs. The URLs of the others follow Zipf's law. A tenth of all are tests, and a tenth refunds.
 */
record Events(int count, int urls, Instant start) {
    static final int FULL_COUNT = 20_000_000;
    static final int USUAL_URLS = 100_000;
    static final Duration WINDOW = Duration.ofMinutes(1);

    private static final Duration SPAN = Duration.ofHours(1);
    private static final int ROUND_STEP = 4;
    /** A prime, so that a round meets every URL, out of order. */
    private static final long ROUND_STRIDE = 15_485_863;

    private static final int USERS = 100_000;
    private static final List<String> COUNTRIES = List.of("US", "DE", "FR", "GB", "IN", "BR", "JP", "NG");

    /** Has fewer URLs where the events are too few for one round. */
    static Events of(int count, int urls) {
        return new Events(
                count,
                Math.max(1, Math.min(urls, count / ROUND_STEP)),
                Instant.now().truncatedTo(ChronoUnit.MINUTES).minus(SPAN));
    }

    static String url(long number) {
        return "/products/" + number;
    }

    static Instant windowOf(Event event) {
        return event.time().minusMillis(event.time().toEpochMilli() % WINDOW.toMillis());
    }

    List<Instant> windows() {
        return Stream.iterate(start, start.plus(SPAN)::isAfter, window -> window.plus(WINDOW))
                .toList();
    }

    Stream<Event> stream() {
        return IntStream.range(0, count).mapToObj(this::event);
    }

    Stream<Event> real() {
        return stream().filter(Event::isReal);
    }

    Iterable<String> json() {
        return () -> stream().map(Event::json).iterator();
    }

    private Event event(int index) {
        SplittableRandom random = new SplittableRandom(index);
        boolean inRound = index % ROUND_STEP == 0;
        long url =
                inRound ? index / ROUND_STEP * ROUND_STRIDE % urls : (long) Math.pow(urls + 1, random.nextDouble()) - 1;
        boolean test = !inRound && random.nextInt(15) < 2;
        boolean refund = random.nextInt(10) == 0;
        long cents = random.nextInt(1, 50_000);
        String user = "u" + random.nextInt(USERS);
        return new Event(
                index,
                start.plusMillis(SPAN.toMillis() * index / count),
                url(url),
                test ? Event.TEST : refund ? "refunded" : "paid",
                BigDecimal.valueOf(refund ? -cents : cents, 2),
                user,
                user + "@example.com",
                Long.toString(random.nextLong(4_000_000_000_000_000L, 5_000_000_000_000_000L)),
                COUNTRIES.get(random.nextInt(COUNTRIES.size())));
    }
}
