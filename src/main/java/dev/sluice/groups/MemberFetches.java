package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.groups.fetch.Charge;
import dev.sluice.groups.fetch.FetchRequest;
import dev.sluice.groups.fetch.FetchRequest.Range;
import dev.sluice.groups.fetch.Fetched;
import dev.sluice.groups.fetch.Turn;
import dev.sluice.json.JsonBuffer;
import dev.sluice.position.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Fills one member's backlog, by asking for a turn to fetch whenever a partition's end has moved past it. Used on the
 * member's thread, which also writes the JSON, so that a deserializer that blocks holds up nobody else.
 */
final class MemberFetches implements AutoCloseable {
    private static final int SMALLEST_TURN_BYTES = 64 * 1024;
    private static final int LARGEST_TURN_BYTES = 1024 * 1024;

    private final String name;
    private final Token token;
    private final Member.Services services;
    private final Membership membership;
    private final Backlog backlog;
    private final MemberFormats formats;
    private final KnownEnds ends;
    private final Charge charge;
    /** Ends that differ from the position, though a turn has found nothing to fetch. */
    private final Map<TopicPartition, Position> verified = new HashMap<>();
    /** The member's partitions, beginning with the one that was served longest ago. */
    private final Set<TopicPartition> order = new LinkedHashSet<>();

    private final Stopwatch sinceFruitless = Stopwatch.createUnstarted();
    private @Nullable Turn turn;
    private boolean streaming;

    MemberFetches(
            String name, Token token, Member.Services services, Membership membership, Backlog backlog, Runnable wake) {
        this.name = name;
        this.token = token;
        this.services = services;
        this.membership = membership;
        this.backlog = backlog;
        this.formats = new MemberFormats(services.formats());
        this.ends = new KnownEnds(wake);
        this.charge = services.memory().charge(token.subscription().accountName());
        services.endWatch().add(ends);
    }

    /** Records that were written in other formats are fetched again. */
    void use(PageRequest request, Set<String> topics) {
        if (formats.change(request, topics)) {
            backlog.clear();
        }
    }

    /** Moves what a finished turn has brought into the backlog, or throws what it failed with. */
    void collect() {
        if (!ends.partitions().equals(membership.partitions())) {
            ends.follow(membership.partitions());
            order.retainAll(membership.partitions());
            order.addAll(membership.partitions());
            verified.clear();
        }
        Turn finished = turn;
        if (finished == null || !finished.result().isDone()) {
            return;
        }
        turn = null;
        streaming = false;
        sinceFruitless.reset().start();
        try (Fetched fetched = KafkaProblems.await(finished.result())) {
            ends.forget(fetched.gone());
            fetched.parts().forEach(this::add);
            streaming = fetched.full();
            account();
        }
    }

    private void add(Fetched.Part part) {
        TopicPartition partition = part.range().partition();
        if (part.complete() || part.rewoundTo() != null || !part.runs().isEmpty()) {
            sinceFruitless.reset();
        }
        if (!backlog.continuesAt(partition, part.range().from())) {
            return;
        }
        if (part.rewoundTo() != null) {
            membership.rewind(partition, part.rewoundTo());
        } else if (part.complete() && part.runs().isEmpty()) {
            verified.put(partition, part.end());
        }
        if (part.rewoundTo() != null || !part.runs().isEmpty()) {
            verified.remove(partition);
            order.remove(partition);
            order.add(partition);
        }
        if (!part.end().equals(part.range().end())) {
            ends.learn(partition, part.end(), System.nanoTime());
        }
        JsonBuffer scratch = new JsonBuffer(1024);
        for (Fetched.Run run : part.runs()) {
            backlog.add(
                    partition, RenderedRecords.of(run.records(), formats::write, scratch), run.next(), run.missed());
        }
    }

    /** Asks for a turn if there is anything to fetch, and none is under way. */
    void fetch(int pageBytes) {
        boolean pausing = sinceFruitless.isRunning() && sinceFruitless.elapsed().compareTo(Membership.TICK) < 0;
        List<Range> ranges = turn != null || pausing ? List.of() : unfetchedRanges();
        if (!ranges.isEmpty()) {
            int bytes = Ints.constrainToRange(pageBytes, SMALLEST_TURN_BYTES, LARGEST_TURN_BYTES);
            turn = services.fetchers()
                    .fetch(new FetchRequest(
                            name, token.group(), token.subscription().accountName(), ranges, bytes));
            var unused = turn.result().whenComplete((fetched, failure) -> ends.announceChange());
        }
    }

    private List<Range> unfetchedRanges() {
        List<Range> ranges = new ArrayList<>();
        for (TopicPartition partition : order) {
            Position end = ends.of(partition);
            if (end == null || !backlog.holds(partition)) {
                continue;
            }
            Position from = backlog.fetched(partition);
            long offset = from == null ? 0 : from.offset();
            boolean differs = offset != end.offset() || (from != null && !from.belongsTo(end.topicId()));
            if (differs && !end.equals(verified.get(partition))) {
                ranges.add(new Range(partition, from, end));
            }
        }
        return ranges;
    }

    /** Whether all that is known to be in Kafka has been fetched. */
    boolean isCaughtUp() {
        return turn == null && unfetchedRanges().isEmpty();
    }

    /** Whether the last turn left records behind, and the next is under way. */
    boolean isStreaming() {
        return streaming && turn != null && !turn.isWaitingForMemory();
    }

    /** Whether the position has moved past what the last page had, without a record. */
    boolean isSkipping() {
        return backlog.hasMoved() && !sinceFruitless.isRunning() && !isWaitingForMemory();
    }

    boolean isWaitingForMemory() {
        return turn != null && turn.isWaitingForMemory();
    }

    /** Says whether a poll is waiting for records. */
    void setAwaited(boolean awaited) {
        services.endWatch().setAwaited(ends, awaited);
    }

    /** Asks Kafka afresh for the ends, and wakes the member when they are known. */
    CompletableFuture<?> checkEnds() {
        long asOf = System.nanoTime();
        Set<TopicPartition> partitions = membership.partitions();
        verified.clear();
        CompletableFuture<Void> check = services.lookup()
                .requireAll(token.subscription().topics())
                .thenCompose(found -> services.lookup().ends(partitions))
                .thenAccept(found -> {
                    ends.forget(Sets.difference(partitions, found.keySet()));
                    found.forEach((partition, end) -> ends.learn(partition, end, asOf));
                });
        var unused = check.whenComplete((done, failure) -> ends.announceChange());
        return check;
    }

    /** In offsets, as far as the ends are known. */
    long unfetched() {
        return unfetchedRanges().stream()
                .mapToLong(range -> Math.max(
                        0,
                        range.end().offset()
                                - (range.from() == null ? 0 : range.from().offset())))
                .sum();
    }

    /** Brings the memory account up to date with the backlog. */
    void account() {
        charge.set(backlog.bytes());
    }

    boolean holdsLargeRecord() {
        return charge.isLarge();
    }

    @Override
    public void close() {
        services.endWatch().remove(ends);
        charge.close();
        if (turn != null) {
            turn.abandon();
        }
    }
}
