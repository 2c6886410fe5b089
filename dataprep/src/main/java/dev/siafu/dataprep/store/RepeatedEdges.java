package dev.siafu.dataprep.store;

import dev.siafu.core.Wording;
import dev.siafu.core.tensor.Adjacency;
import dev.siafu.dataprep.source.EdgeDraft;
import dev.siafu.dataprep.source.StoredEdges;
import dev.siafu.dataprep.source.TypeDraft;
import java.lang.foreign.Arena;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** The edges of each relation that lead from one vertex to another as an earlier one does. */
final class RepeatedEdges {
    private final Map<EdgeDraft, BitSet> found = new HashMap<>();

    /** By the index of the edge. */
    BitSet of(EdgeDraft relation) {
        return found.computeIfAbsent(relation, RepeatedEdges::find);
    }

    /** Follows {@code --merge-repeats}. A weighted relation is left alone, since its repeats already act as one edge of their total weight. */
    void merge(TypeDraft types) {
        for (EdgeDraft relation : types.relations()) {
            if (relation.options().mergeRepeats
                    && relation.attributes().weights().isEmpty()) {
                BitSet repeats = of(relation);
                if (!repeats.isEmpty()) {
                    relation.retain((edge, _, _) -> !repeats.get((int) edge));
                    found.remove(relation);
                    relation.notes().assumed("--merge-repeats merged " + Wording.count(repeats.cardinality(), "edge"));
                }
            }
        }
    }

    private static BitSet find(EdgeDraft relation) {
        try (Arena arena = Arena.ofShared()) {
            StoredEdges.Indexed ends = relation.stored().indexed(arena);
            Adjacency bySource =
                    EdgeIndices.sort(relation.count(), relation.from().count(), ends::source, ends::destination, arena);
            var repeats = new BitSet();
            for (int source = 0; source < bySource.vertices(); source++) {
                for (long entry = bySource.start(source) + 1, end = bySource.end(source); entry < end; entry++) {
                    int edge = bySource.neighbour(entry);
                    if (ends.destination(edge) == ends.destination(bySource.neighbour(entry - 1))) {
                        repeats.set(edge);
                    }
                }
            }
            return repeats;
        }
    }
}
