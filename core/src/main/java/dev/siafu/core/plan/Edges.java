package dev.siafu.core.plan;

import dev.siafu.core.dataset.Direction;
import dev.siafu.core.dataset.GraphFacts;

/** The edges along which a graph step reads its neighbours. */
public enum Edges {
    IN(Direction.IN),
    OUT(Direction.OUT),
    /** The out-edges that end at a training vertex: no others carry a gradient out of the last layer. */
    OUT_TO_TRAINING(Direction.OUT);

    private final Direction direction;

    Edges(Direction direction) {
        this.direction = direction;
    }

    public Direction direction() {
        return direction;
    }

    /** About how many of their direction's edges they are. */
    public double share(GraphFacts graph) {
        return this == OUT_TO_TRAINING ? Rows.TRAINING.share(graph) : 1;
    }
}
