package dev.siafu.dataprep.store;

import static dev.siafu.core.dataset.DatasetFormat.FEATURE_DEVIATIONS;
import static dev.siafu.core.dataset.DatasetFormat.FEATURE_MEANS;
import static dev.siafu.core.dataset.DatasetFormat.IN_NEIGHBOURS;
import static dev.siafu.core.dataset.DatasetFormat.IN_OFFSETS;
import static dev.siafu.core.dataset.DatasetFormat.LABELS;
import static dev.siafu.core.dataset.DatasetFormat.OUT_NEIGHBOURS;
import static dev.siafu.core.dataset.DatasetFormat.OUT_OFFSETS;
import static dev.siafu.core.dataset.DatasetFormat.POSITIONS;
import static dev.siafu.core.dataset.DatasetFormat.SELF_LOOPS;
import static dev.siafu.core.dataset.NumberType.FLOAT32;
import static dev.siafu.core.dataset.NumberType.INT32;
import static dev.siafu.core.dataset.NumberType.INT64;

import dev.siafu.core.dataset.ArrayFolderWriter;
import dev.siafu.core.dataset.DatasetFormat;
import dev.siafu.core.dataset.GraphFacts;
import dev.siafu.core.dataset.LinkFacts;
import dev.siafu.core.dataset.RowWriter;
import dev.siafu.core.dataset.Split;
import dev.siafu.core.dataset.StoredFeatures;
import dev.siafu.core.dataset.TargetFacts;
import dev.siafu.core.dataset.TypeFacts;
import dev.siafu.core.tensor.Adjacency;
import dev.siafu.dataprep.source.FeatureEncoding;
import dev.siafu.dataprep.source.GraphDraft;
import dev.siafu.dataprep.source.Labels;
import dev.siafu.dataprep.source.TypeDraft;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits a draft, reorders it for locality, and writes it as a prepared data set. Equal drafts give equal bytes. */
public final class DatasetWriter {
    private final GraphDraft graph;
    private final TypeDraft types;
    private final VertexLayout layout;
    private final Labels labels;
    private final ArrayFolderWriter folder;
    private final FeatureStatistics statistics;
    private final Split[] split;
    private final HeldOutLinks heldOut;
    private final @Nullable ValuedEdges valued;
    private final Topology topology;
    /** The position of each row. */
    private final int[] order;

    private DatasetWriter(GraphDraft graph, Path path, Arena arena) {
        this.graph = graph;
        types = graph.types();
        layout = new VertexLayout(types);
        labels = layout.labels();
        folder = new ArrayFolderWriter(path);
        split = layout.split();
        // Held-out edges leave first, so that no degree or summary gives them away.
        heldOut = new HeldOutLinks(types);
        var repeats = new RepeatedEdges();
        EdgeSummaries.addTo(types, repeats, graph.workspace(), arena);
        repeats.merge(types);
        statistics = FeatureStatistics.of(types.vertices());
        valued = types.typed() || ValuedEdges.areWeighted(types)
                ? new ValuedEdges(types, layout, graph.workspace())
                : null;
        topology = valued != null
                ? valued.topology(arena)
                : Topology.of(
                        graph.edges().stored(), layout.count(), graph.edges().isUndirected(), arena);
        order = RowOrder.of(topology);
        if (types.vertices().size() > 1) {
            RowOrder.groupByType(order, layout::typeOf);
        }
    }

    /** {@code source} names the layout that the draft was read from. */
    public static void write(GraphDraft graph, String name, String source, Path folder) {
        try (Arena arena = Arena.ofShared()) {
            var writer = new DatasetWriter(graph, folder, arena);
            long repeats = writer.writeEdges();
            writer.writeVertices();
            writer.writeFeatures();
            writer.layout.writeIds(writer.folder);
            writer.writeManifest(name, source, repeats);
        }
    }

    /** Returns how many repeat an earlier one. */
    private long writeEdges() {
        writeReordered(topology.in(), IN_OFFSETS, IN_NEIGHBOURS);
        if (!topology.isSymmetric()) {
            writeReordered(topology.out(), OUT_OFFSETS, OUT_NEIGHBOURS);
        }
        return valued == null ? topology.repeats() : valued.write(folder, order);
    }

    private void writeReordered(Adjacency edges, String offsets, String neighbours) {
        try (Arena arena = Arena.ofShared()) {
            Adjacency reordered = SparseRows.reorder(edges, order, arena);
            folder.write(offsets, INT64, reordered.offsets());
            folder.write(neighbours, INT32, reordered.neighbours());
        }
    }

    private void writeVertices() {
        var rows = new RowWriter(folder, order);
        rows.writeInts(POSITIONS, vertex -> vertex);
        rows.writeInts(SELF_LOOPS, vertex -> topology.selfLoops()[vertex]);
        rows.writeInts(LABELS, labels::label);
        rows.writeSplit(vertex -> split[vertex]);
        if (labels.isMultiple()) {
            rows.writeLabelSets(labels.classes().size(), labels);
        }
        if (!labels.targets().isEmpty()) {
            rows.writeTargets(labels.targets().size(), labels);
        }
    }

    private void writeFeatures() {
        StoredFeatures.write(folder, layout.features(), order);
        folder.write(FEATURE_MEANS, FLOAT32, MemorySegment.ofArray(statistics.means()));
        folder.write(FEATURE_DEVIATIONS, FLOAT32, MemorySegment.ofArray(statistics.deviations()));
    }

    private TypeFacts typeFacts() {
        return valued == null || !types.typed()
                ? TypeFacts.NONE
                : new TypeFacts(
                        layout.facts(),
                        valued.relations(),
                        types.labelled().map(layout::indexOf).orElse(TypeFacts.NO_INDEX),
                        types.linked().map(types.relations()::indexOf).orElse(TypeFacts.NO_INDEX));
    }

    private void writeManifest(String name, String source, long repeats) {
        LinkFacts links = heldOut.write(folder, layout, topology, valued);
        TypeFacts typeFacts = typeFacts();
        TargetFacts targets = TargetStatistics.of(labels, split, graph.notes());
        boolean classesOnly = targets.count() == 0 && links.equals(LinkFacts.NONE);
        Object described = classesOnly ? labels.classes() : List.of(labels.classes(), targets, links);
        long selfLoops = topology.selfLoopCount();
        var facts = new GraphFacts(
                folder.digest(types.typed() ? List.of(described, typeFacts) : described),
                name,
                order.length,
                topology.in().edges() + selfLoops,
                topology.isSymmetric(),
                statistics.means().length,
                statistics.nonZeros(),
                labels.classes(),
                labels.isMultiple(),
                count(vertex -> split[vertex] == Split.TRAIN),
                count(vertex -> split[vertex] == Split.VAL),
                count(vertex -> split[vertex] == Split.TEST),
                perClass(vertex -> split[vertex] == Split.TRAIN),
                targets,
                links,
                typeFacts,
                ValuedEdges.areWeighted(types));
        GraphWarnings.give(facts, topology, graph.notes());
        GraphWarnings.onRepeats(repeats, types, graph.notes());
        if (!types.typed()) {
            GraphWarnings.onFeatureScale(statistics, graph.encoding(), graph.notes());
        }
        FeatureEncoding like = graph.options().like;
        if (like != null && like.flags().undirected() && !topology.isSymmetric()) {
            graph.notes().warn("the data of --like was converted with --undirected, and this was not");
        }
        var profile = new DatasetStatistics(
                source,
                count(vertex -> !labels.isLabelled(vertex)),
                topology.isolated(),
                selfLoops,
                repeats + topology.merged(),
                perClass(_ -> true),
                graph.notes().all());
        folder.finish(
                facts.storedAs(DatasetFormat.FORMAT),
                Map.of(
                        DatasetFormat.FACTS,
                        facts,
                        DatasetStatistics.SECTION,
                        profile,
                        FeatureEncoding.SECTION,
                        graph.encoding()));
    }

    private IntStream vertices() {
        return IntStream.range(0, order.length);
    }

    private int count(IntPredicate which) {
        return (int) vertices().filter(which).count();
    }

    private List<Integer> perClass(IntPredicate which) {
        int[] counts = new int[labels.classes().size()];
        if (labels.isMultiple()) {
            Arrays.setAll(counts, label -> count(which.and(vertex -> labels.hasClass(vertex, label))));
        } else {
            vertices()
                    .filter(which)
                    .map(labels::label)
                    .filter(label -> label >= 0)
                    .forEach(label -> counts[label]++);
        }
        return IntStream.of(counts).boxed().toList();
    }
}
