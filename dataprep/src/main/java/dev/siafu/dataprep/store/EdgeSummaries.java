package dev.siafu.dataprep.store;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.siafu.core.InputException;
import dev.siafu.core.Wording;
import dev.siafu.core.dataset.Direction;
import dev.siafu.core.dataset.Features;
import dev.siafu.core.tensor.Adjacency;
import dev.siafu.dataprep.source.EdgeDraft;
import dev.siafu.dataprep.source.FeatureRows;
import dev.siafu.dataprep.source.LongList;
import dev.siafu.dataprep.source.StoredEdges;
import dev.siafu.dataprep.source.TypeDraft;
import dev.siafu.dataprep.source.VertexDraft;
import dev.siafu.dataprep.source.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.stream.Stream;

/**
 * Gives the vertices of one type features from their edges: at each end of a relation that touches them, their degree, and the sum,
 * mean, largest and smallest value of each summarised column. Edges count as the input lists them, with repeats and without added
 * reverses. A graph that summarises anything lists events, which repeat, so there each end also counts its distinct neighbours: a mean
 * over edges cannot tell one account's ten logins from those of ten accounts.
 *
 * <p>Only the values that are not zero are kept, since with many relations a vertex has edges in few.
 */
final class EdgeSummaries {
    private final VertexDraft type;
    private final RepeatedEdges repeats;
    private final List<String> names = new ArrayList<>();

    /** For each value that is kept: its vertex and its column, and beside that its bits. */
    private final StoredEdges cells;

    private final LongList values;

    /** By vertex, and zero between columns. */
    private final long[] counts;

    private final double[] sums;
    private final double[] largest;
    private final double[] smallest;

    private EdgeSummaries(VertexDraft type, RepeatedEdges repeats, Workspace workspace) {
        this.type = type;
        this.repeats = repeats;
        cells = new StoredEdges(workspace);
        values = new LongList(workspace);
        counts = new long[type.count()];
        sums = new double[counts.length];
        largest = new double[counts.length];
        smallest = new double[counts.length];
    }

    /** A graph without types gets them only with {@code --summarise}. {@code arena} must outlive the use of the features. */
    static void addTo(TypeDraft types, RepeatedEdges repeats, Workspace workspace, Arena arena) {
        boolean events = types.summarises();
        if (!types.typed() && !events) {
            return;
        }
        for (VertexDraft type : types.vertices()) {
            var summaries = new EdgeSummaries(type, repeats, workspace);
            for (EdgeDraft relation : types.relations()) {
                String prefix = types.typed() ? types.nameOf(relation) + "." : "";
                if (relation.from().equals(type)) {
                    summaries.addEnd(relation, prefix, Direction.OUT, events);
                }
                if (relation.to().equals(type)) {
                    summaries.addEnd(relation, prefix, Direction.IN, events);
                }
            }
            if (!summaries.names.isEmpty()) {
                type.addFeaturesOfEdges(summaries.names, summaries.asFeatures(arena));
            } else if (type.features().width() == 0) {
                type.addFeaturesOfEdges(List.of("degree"), new FeatureRows(1, (_, row) -> row[0] = 0));
            }
        }
    }

    private void addEnd(EdgeDraft relation, String prefix, Direction direction, boolean events) {
        String side = direction.name().toLowerCase(Locale.ROOT);
        try (Arena arena = Arena.ofShared()) {
            StoredEdges.Indexed ends = relation.stored().indexed(arena);
            LongToIntFunction vertexOf = direction == Direction.OUT ? ends::source : ends::destination;
            accumulate(relation.count(), vertexOf, _ -> 1);
            addColumns(List.of(prefix + side + "_degree"));
            if (events) {
                BitSet repeated = repeats.of(relation);
                accumulate(relation.count(), vertexOf, edge -> repeated.get((int) edge) ? 0 : 1);
                addColumns(List.of(prefix + side + "_neighbours"));
            }
            relation.attributes().summarised().forEach((name, column) -> {
                accumulate(relation.count(), vertexOf, column.map(arena));
                addColumns(Stream.of("_sum", "_mean", "_max", "_min")
                        .map(figure -> prefix + name + "." + side + figure)
                        .toList());
            });
        }
    }

    private void accumulate(long edges, LongToIntFunction vertexOf, LongToDoubleFunction valueOf) {
        for (long edge = 0; edge < edges; edge++) {
            double value = valueOf.applyAsDouble(edge);
            if (!Double.isNaN(value)) {
                int vertex = vertexOf.applyAsInt(edge);
                smallest[vertex] = counts[vertex] == 0 ? value : Math.min(smallest[vertex], value);
                largest[vertex] = counts[vertex]++ == 0 ? value : Math.max(largest[vertex], value);
                sums[vertex] += value;
            }
        }
    }

    /** The sum, and with more names the mean, the largest and the smallest too. */
    private void addColumns(List<String> added) {
        int first = names.size();
        names.addAll(added);
        for (int vertex = 0; vertex < counts.length; vertex++) {
            if (counts[vertex] > 0) {
                keep(vertex, first, sums[vertex]);
                if (added.size() > 1) {
                    keep(vertex, first + 1, sums[vertex] / (double) counts[vertex]);
                    keep(vertex, first + 2, largest[vertex]);
                    keep(vertex, first + 3, smallest[vertex]);
                }
                counts[vertex] = 0;
                sums[vertex] = 0;
            }
        }
    }

    private void keep(int vertex, int column, double value) {
        if (!Float.isFinite((float) value)) {
            throw new InputException(
                    "the feature %s is too large for a 32-bit float".formatted(Wording.quote(names.get(column))),
                    "Scale its column down");
        }
        if (value != 0) {
            cells.add(vertex, column);
            values.add(Double.doubleToRawLongBits(value));
        }
    }

    private Features asFeatures(Arena arena) {
        int width = names.size();
        try (Arena brief = Arena.ofShared()) {
            StoredEdges.Indexed places = cells.indexed(brief);
            MemorySegment unsorted = values.map(brief);
            Adjacency rows = EdgeIndices.sort(cells.count(), type.count(), places::source, _ -> 0, arena);
            MemorySegment sorted = arena.allocate(JAVA_FLOAT, rows.edges());
            for (long entry = 0; entry < rows.edges(); entry++) {
                int cell = rows.neighbour(entry);
                sorted.setAtIndex(JAVA_FLOAT, entry, (float) unsorted.getAtIndex(JAVA_DOUBLE, cell));
                rows.neighbours().setAtIndex(JAVA_INT, entry, places.destination(cell));
            }
            return new FeatureRows(width, (vertex, row) -> {
                Arrays.fill(row, 0, width, 0);
                for (long entry = rows.start(vertex), end = rows.end(vertex); entry < end; entry++) {
                    row[rows.neighbour(entry)] = sorted.getAtIndex(JAVA_FLOAT, entry);
                }
            });
        }
    }
}
