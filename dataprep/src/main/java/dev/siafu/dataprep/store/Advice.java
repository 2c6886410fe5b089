package dev.siafu.dataprep.store;

import dev.siafu.core.Wording;
import dev.siafu.core.dataset.GraphFacts;
import dev.siafu.dataprep.source.Notes;
import java.util.List;
import java.util.stream.IntStream;

/** Points out graphs that are valid but probably not what the user meant. */
final class Advice {
    private Advice() {}

    static void give(GraphFacts facts, Topology topology, Notes notes) {
        if (facts.edges() == 0) {
            notes.warn("the graph has no edges");
        } else if (!topology.isSymmetric()) {
            onDirection(topology, notes);
        }
        if (facts.classes().isEmpty()) {
            notes.warn(
                    "no vertex has a label (see --label and --labels), so this graph can be scored but not trained on");
        } else if (facts.train() == 0) {
            notes.warn("no vertex is in the training set; pass --split 0.6,0.2,0.2 for a new split");
        } else {
            onClasses(facts, notes);
        }
    }

    private static void onDirection(Topology topology, Notes notes) {
        long reciprocated = topology.reciprocated();
        if (reciprocated == 0) {
            notes.warn("no edge has its reverse, as in an undirected graph listed one way;"
                    + " if it is one, convert it with --undirected");
        } else {
            notes.assumed("edges are directed as written, and %d%% have their reverse; --undirected adds the rest"
                    .formatted(100 * reciprocated / topology.in().edges()));
        }
    }

    private static void onClasses(GraphFacts facts, Notes notes) {
        List<String> untrained = IntStream.range(0, facts.classes().size())
                .filter(label -> facts.trainPerClass().get(label) == 0)
                .mapToObj(facts.classes()::get)
                .toList();
        if (!untrained.isEmpty()) {
            notes.warn("these classes have no training vertex: " + Wording.list(untrained));
        }
    }
}
