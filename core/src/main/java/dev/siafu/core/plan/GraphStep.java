package dev.siafu.core.plan;

import org.jspecify.annotations.Nullable;

/** Work that needs the graph. It may read any row of a published value, and of other values its own rows only. */
public non-sealed interface GraphStep extends Step {
    /** Works on the vertices {@code rows[from]} to {@code rows[to - 1]}. */
    void run(Subgraph graph, int[] rows, int from, int to);

    /** The edges that it follows in {@linkplain Subgraph#tiles tiles} where those pay, if it can. */
    default @Nullable Edges tileable() {
        return null;
    }
}
