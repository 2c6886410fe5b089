package dev.siafu.dataprep.store;

import static dev.siafu.core.Wording.count;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.siafu.core.InputException;
import dev.siafu.core.dataset.PairSet;
import dev.siafu.core.dataset.Pairs;
import dev.siafu.core.dataset.Split;
import dev.siafu.core.tensor.Adjacency;
import dev.siafu.core.tensor.DropoutMask;
import dev.siafu.dataprep.source.EdgeDraft;
import dev.siafu.dataprep.source.InputLocation;
import dev.siafu.dataprep.source.Limit;
import dev.siafu.dataprep.source.SplitShares;
import dev.siafu.dataprep.source.StoredEdges;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.function.LongToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Holds out edges and finds their negatives. What it holds out is a pair of vertices, and all edges between the two leave the
 * graph, since a reverse or a copy would give the answer away.
 */
final class EdgeSplitter {
    private static final List<Split> SPLITS = List.of(Split.VAL, Split.TEST);

    private final LinkedEdges linked;
    private final EdgeDraft graph;
    private final StoredEdges listed;
    private final Random random;
    private final Map<PairSet, long[]> sets = new EnumMap<>(PairSet.class);

    /** Every pair that an edge joins, held out or not, once in each direction. */
    private final Adjacency joined;

    private EdgeSplitter(LinkedEdges linked, Arena arena) {
        this.linked = linked;
        this.graph = linked.draft();
        this.listed = linked.renumbered(graph.stored());
        // Close seeds would start alike, and always treat the first pair the same.
        this.random = new Random(DropoutMask.mix(0, graph.options().seed));
        var given = new EnumMap<PairSet, StoredEdges>(PairSet.class);
        graph.links().given().forEach((set, pairs) -> given.put(set, linked.renumbered(pairs)));
        for (PairSet set : PairSet.values()) {
            sets.put(set, given.containsKey(set) ? PairKeys.of(given.get(set)) : new long[0]);
        }
        List<StoredEdges> givenEdges = given.keySet().stream()
                .filter(PairSet::holdsEdges)
                .map(given::get)
                .toList();
        StoredEdges all = givenEdges.isEmpty() ? listed : listed.followedBy(givenEdges);
        this.joined = Topology.of(all, linked.vertices(), true, arena).in();
    }

    /** Takes the held-out edges out of the draft, and out of its reverse if the source gives one. Returns nothing unless the flags or the source ask for any. */
    static Map<PairSet, Pairs> split(LinkedEdges linked, Optional<EdgeDraft> reverse) {
        EdgeDraft graph = linked.draft();
        SplitShares shares = graph.options().linkSplit;
        if (shares == null && graph.links().given().isEmpty()) {
            return Map.of();
        }
        try (Arena arena = Arena.ofShared()) {
            var splitter = new EdgeSplitter(linked, arena);
            SPLITS.forEach(splitter::tidyGiven);
            if (shares != null) {
                splitter.holdOut(shares, arena);
            }
            splitter.removeFromGraph(reverse);
            splitter.drawNegatives();
            var pairs = new EnumMap<PairSet, Pairs>(PairSet.class);
            splitter.sets.forEach((set, keys) -> pairs.put(set, PairKeys.asPairs(keys)));
            return pairs;
        }
    }

    private long[] edges(Split split) {
        return Objects.requireNonNull(sets.get(PairSet.of(split, true)));
    }

    private long[] negatives(Split split) {
        return Objects.requireNonNull(sets.get(PairSet.of(split, false)));
    }

    private static long[] pairsOf(LongStream edges) {
        return PairKeys.sortedDistinct(edges.filter(key -> key != PairKeys.reversed(key))
                .map(PairKeys::unordered)
                .toArray());
    }

    private long[] heldOutPairs() {
        return pairsOf(SPLITS.stream().flatMapToLong(split -> Arrays.stream(edges(split))));
    }

    /** A set that comes with its negatives is a benchmark's, and stays as it is. */
    private void tidyGiven(Split split) {
        long[] given = edges(split);
        if (negatives(split).length > 0) {
            return;
        }
        long[] pairs = pairsOf(Arrays.stream(given));
        var seen = new BitSet();
        var once = LongStream.builder();
        for (long edge : given) {
            int pair = Arrays.binarySearch(pairs, PairKeys.unordered(edge));
            if (pair >= 0 && !seen.get(pair)) {
                seen.set(pair);
                once.add(edge);
            }
        }
        sets.put(PairSet.of(split, true), once.build().toArray());
        if (pairs.length < given.length) {
            graph.notes()
                    .leftOut("%s of the %s set: self-loops, repeats and reverses"
                            .formatted(count(given.length - pairs.length, "edge"), name(split)));
        }
    }

    private void holdOut(SplitShares shares, Arena arena) {
        long[] given = heldOutPairs();
        long pairs = joined.edges() / 2 - given.length;
        long val = Math.round(pairs * shares.val()), test = Math.min(pairs - val, Math.round(pairs * shares.test()));
        InputLocation flag = InputLocation.ofFlag("--link-split");
        Limit.HELD_OUT_PAIRS.check(val + test, flag);
        LongFunction<Split> splitOf = graph.options().edgeTime == null
                ? atRandom(pairs, val, test)
                : byTime(given, pairs, val, test, flag, arena);
        var chosen = new EnumMap<Split, LongStream.Builder>(
                Map.of(Split.VAL, LongStream.builder(), Split.TEST, LongStream.builder()));
        forEachPair(
                given,
                (entry, key) ->
                        Optional.ofNullable(chosen.get(splitOf.apply(entry))).ifPresent(set -> set.add(key)));
        chosen.forEach((split, keys) -> {
            long[] held = asListed(keys.build().toArray());
            if (held.length > 0 && edges(split).length > 0) {
                throw flag.refuse("the source has its own " + name(split) + " edges", "Leave the flag out");
            }
            if (held.length == 0 && (split == Split.VAL ? shares.val() : shares.test()) > 0) {
                graph.notes().warn("--link-split leaves the " + name(split) + " set empty");
            }
            sets.merge(PairSet.of(split, true), held, (earlier, now) -> now.length == 0 ? earlier : now);
        });
        graph.notes()
                .assumed("edges are held out %s, %s,%s,%s"
                        .formatted(
                                graph.options().edgeTime == null
                                        ? "at random with --seed " + graph.options().seed
                                        : "by their first time, with equal times together",
                                shares.train(),
                                shares.val(),
                                shares.test()));
    }

    private interface PairVisitor {
        void pair(long entry, long key);
    }

    /** In the order of their keys, each with its entry among the lower vertex's neighbours. */
    private void forEachPair(long[] leftOut, PairVisitor visitor) {
        for (int vertex = 0; vertex < joined.vertices(); vertex++) {
            for (long entry = joined.firstAtLeast(vertex, vertex), end = joined.end(vertex); entry < end; entry++) {
                long key = PairKeys.of(vertex, joined.neighbour(entry));
                if (Arrays.binarySearch(leftOut, key) < 0) {
                    visitor.pair(entry, key);
                }
            }
        }
    }

    /** Each pair takes one of the places that are left, so the counts come out exactly. */
    private LongFunction<Split> atRandom(long pairs, long val, long test) {
        long[] left = {pairs, val, test};
        return _ -> {
            long place = Math.unsignedMultiplyHigh(random.nextLong(), left[0]--);
            if (place < left[1] + left[2]) {
                boolean validates = place < left[1];
                left[validates ? 1 : 2]--;
                return validates ? Split.VAL : Split.TEST;
            }
            return Split.TRAIN;
        };
    }

    private LongFunction<Split> byTime(long[] given, long pairs, long val, long test, InputLocation flag, Arena arena) {
        LongToDoubleFunction times =
                graph.attributes().times().map(column -> column.map(arena)).orElse(_ -> Double.NaN);
        if (LongStream.range(0, listed.count()).mapToDouble(times).anyMatch(Double::isNaN)) {
            throw flag.refuse(
                    "some of the edges are in no table, and so have no --edge-time", "Give them all as tables");
        }
        MemorySegment first = arena.allocate(JAVA_DOUBLE, joined.edges());
        LongStream.range(0, joined.edges())
                .forEach(entry -> first.setAtIndex(JAVA_DOUBLE, entry, Double.POSITIVE_INFINITY));
        long[] edge = {0};
        listed.forEach((source, destination) -> {
            double time = times.applyAsDouble(edge[0]++);
            if (source != destination) {
                long entry = joined.firstAtLeast(Math.min(source, destination), Math.max(source, destination));
                first.setAtIndex(JAVA_DOUBLE, entry, Math.min(time, first.getAtIndex(JAVA_DOUBLE, entry)));
            }
        });
        var all = DoubleStream.builder();
        Limit.VERTICES.check(pairs, flag);
        forEachPair(given, (entry, _) -> all.add(first.getAtIndex(JAVA_DOUBLE, entry)));
        double[] sorted = all.build().sorted().toArray();
        LongToDoubleFunction endOf = taken -> taken == 0 ? Double.NEGATIVE_INFINITY : sorted[(int) taken - 1];
        double lastTrained = endOf.applyAsDouble(pairs - val - test), lastValidated = endOf.applyAsDouble(pairs - test);
        return entry -> {
            double time = first.getAtIndex(JAVA_DOUBLE, entry);
            return time <= lastTrained ? Split.TRAIN : time <= lastValidated ? Split.VAL : Split.TEST;
        };
    }

    /** Turns round those of some ascending pairs that the input lists only from the higher vertex to the lower. */
    private long[] asListed(long[] pairs) {
        var rising = new BitSet();
        listed.forEach((source, destination) -> {
            int pair = source < destination ? Arrays.binarySearch(pairs, PairKeys.of(source, destination)) : -1;
            if (pair >= 0) {
                rising.set(pair);
            }
        });
        return IntStream.range(0, pairs.length)
                .mapToLong(pair -> rising.get(pair) ? pairs[pair] : PairKeys.reversed(pairs[pair]))
                .toArray();
    }

    private void removeFromGraph(Optional<EdgeDraft> reverse) {
        long[] heldOut = heldOutPairs();
        long twice = SPLITS.stream()
                        .mapToLong(split -> pairsOf(Arrays.stream(edges(split))).length)
                        .sum()
                - heldOut.length;
        if (twice > 0) {
            graph.notes().warn(count(twice, "pair") + " of the validation set occur in the test set too");
        }
        long before = graph.count();
        int shift = linked.shift();
        EdgeDraft.Filter kept = (_, source, destination) ->
                Arrays.binarySearch(heldOut, PairKeys.unordered(PairKeys.of(source, shift + destination))) < 0;
        graph.retain(kept);
        reverse.ifPresent(edges -> edges.retain((edge, destination, source) -> kept.test(edge, source, destination)));
        if (graph.options().linkSplit == null && graph.count() < before) {
            graph.notes()
                    .leftOut(count(before - graph.count(), "edge") + " of the graph, whose ends a held-out edge joins");
        }
    }

    private void drawNegatives() {
        var nonEdges = new NonEdges(joined, linked.sources());
        int wanted = 0;
        for (Split split : SPLITS) {
            if (edges(split).length == 0 && negatives(split).length > 0) {
                throw new InputException(
                        "there are negatives for the " + name(split) + " set, and no edges",
                        "Hold out some, or leave out the negatives");
            }
            wanted += negatives(split).length == 0 ? edges(split).length : 0;
        }
        if (nonEdges.count() < Math.max(1, wanted)) {
            throw new InputException(
                    "all but %s are joined by an edge, and predicting links needs %,d that are not"
                            .formatted(count(nonEdges.count(), "pair"), Math.max(1, wanted)),
                    "Hold out fewer edges, or give a sparser graph");
        }
        if (nonEdges.saturatedSources() > 0) {
            graph.notes()
                    .warn("there is no true negative and nothing to recommend for %s with an edge to every destination"
                            .formatted(count(nonEdges.saturatedSources(), "source")));
        }
        long[] drawn = nonEdges.draw(wanted, random);
        int taken = 0;
        for (Split split : SPLITS) {
            if (negatives(split).length == 0) {
                sets.put(
                        PairSet.of(split, false),
                        Arrays.stream(drawn, taken, taken + edges(split).length)
                                .sorted()
                                .toArray());
                taken += edges(split).length;
            }
        }
    }

    private static String name(Split split) {
        return split == Split.VAL ? "validation" : "test";
    }
}
