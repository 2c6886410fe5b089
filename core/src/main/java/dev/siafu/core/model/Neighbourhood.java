package dev.siafu.core.model;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.siafu.core.tensor.Adjacency;
import dev.siafu.core.tensor.Matrix;
import java.lang.foreign.MemorySegment;

/** One vertex's edges as attention sees them: its one self-loop, then the stored ones. It is used for vertex after vertex. */
final class Neighbourhood {
    private final Adjacency edges;
    private int size;
    private int[] rows = {};
    private int[] copies = {};
    private float[] column = {};

    Neighbourhood(Adjacency edges) {
        this.edges = edges;
    }

    void moveTo(int vertex) {
        size = Math.toIntExact(1 + edges.degree(vertex));
        if (size > rows.length) {
            rows = new int[size];
            copies = new int[size];
            column = new float[size];
        }
        rows[0] = vertex;
        MemorySegment.copy(edges.neighbours(), JAVA_INT, edges.start(vertex) * Integer.BYTES, rows, 1, size - 1);
        for (int i = 1; i < size; i++) {
            copies[i] = rows[i] == rows[i - 1] ? copies[i - 1] + 1 : 0;
        }
    }

    int size() {
        return size;
    }

    int row(int edge) {
        return rows[edge];
    }

    /** Counts the repeats of an edge, which are adjacent, from 0. */
    int copy(int edge) {
        return copies[edge];
    }

    /** Per edge, until the next call. In so short a loop, the processor waits for all these rows at once. */
    float[] read(Matrix matrix, int which) {
        for (int i = 0; i < size; i++) {
            column[i] = matrix.get(rows[i], which);
        }
        return column;
    }
}
