package dev.siafu.dataprep.formats;

import dev.siafu.core.Wording;
import dev.siafu.dataprep.source.GraphDraft;
import dev.siafu.dataprep.source.SparseMatrix;
import dev.siafu.dataprep.source.Tensor;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A SciPy sparse matrix saved as several arrays, whose names share a prefix; {@code save_npz} uses none. */
record ScipyMatrix(NamedArrays arrays, String prefix) {
    static Optional<ScipyMatrix> find(NamedArrays arrays, String... prefixes) {
        return Stream.of(prefixes)
                .filter(prefix -> arrays.has(prefix + "indptr") || arrays.has(prefix + "row"))
                .findFirst()
                .map(prefix -> new ScipyMatrix(arrays, prefix));
    }

    /** Entry (i, j) is an edge from i to j. */
    void readAsEdges(GraphDraft graph) {
        if (size(0) != size(1)) {
            throw Refusals.notSquare(arrays.origin(), size(0), size(1));
        }
        graph.declareVertices(arrays.origin(), size(0));
        arrays.ignore("_is_array");
        String format = arrays.takeText(prefix + "format")
                .filter(names -> !names.isEmpty())
                .map(List::getFirst)
                .orElse(arrays.has(prefix + "row") ? "coo" : "csr");
        switch (format) {
            case "coo" -> graph.addEdges(arrays.require(prefix + "row"), arrays.require(prefix + "col"));
            case "csr", "csc" -> compressed().addEdgesTo(graph, format.equals("csc"));
            default ->
                throw arrays.origin()
                        .refuse("this sparse matrix is in the format " + Wording.quote(format), "Save its .tocsr()");
        }
        Optional<Tensor> values = arrays.take(prefix + "data").map(Tensor::vector);
        if (values.isPresent()
                && LongStream.range(0, values.get().rows())
                        .anyMatch(i -> values.get().number(i, 0) != 1)) {
            graph.notes().leftOut("the values of the adjacency matrix: edge weights are not used");
        }
    }

    SparseMatrix compressed() {
        return new SparseMatrix(
                arrays.require(prefix + "indptr"),
                arrays.require(prefix + "indices"),
                arrays.take(prefix + "data").orElse(null),
                size(1));
    }

    private long size(int dimension) {
        Tensor shape = arrays.require(prefix + "shape").vector();
        if (shape.rows() != 2) {
            throw shape.origin().damaged("the shape of a matrix has " + shape.rows() + " entries");
        }
        return shape.whole(dimension);
    }
}
