package dev.siafu.core.tensor;

import static dev.siafu.core.tensor.Lanes.BYTES;

import java.lang.foreign.Arena;

/**
 * Dense products on the Vector API.
 *
 * <p>Fast because a {@linkplain VectorTiles tile} of the result stays in registers while the dot products run: six rows
 * by four vectors make 24 fused multiply-adds of 10 loads, and fit the 32 registers of AVX-512 and NEON. AVX2 has 16,
 * and takes two vectors. Nothing is packed, since callers pass blocks of rows that fit the cache. A is read one float
 * at a time, so its transpose is only a swap of strides.
 */
final class VectorDense implements Dense {
    private static final int TILE_ROWS = 6;
    private static final boolean MANY_REGISTERS =
            BYTES == 64 || System.getProperty("os.arch").equals("aarch64");

    /** Dot products advance so far that the rows of B, and of a transposed A, stay in the second-level cache. */
    private static final int CACHED_BYTES = 320 << 10;

    @Override
    public DenseEngine engine() {
        return DenseEngine.JAVA;
    }

    @Override
    public void compute(Product product) {
        Matrix a = product.a();
        Matrix c = product.c();
        long aRow = product.transposeA() ? Float.BYTES : a.rowBytes();
        long aStep = product.transposeA() ? a.rowBytes() : Float.BYTES;
        long row = c.rowBytes();
        int passes = (int) Math.ceilDiv(product.depth() * (aStep + row), CACHED_BYTES);
        int step = Math.max(32, Math.ceilDiv(product.depth(), passes));
        try (Arena arena = Arena.ofConfined()) {
            long terms = Matrix.allocate(arena, TILE_ROWS, c.columns()).address(0);
            for (int k = 0; k < product.depth(); k += step) {
                int depth = Math.min(step, product.depth() - k);
                boolean accumulate = product.accumulate() || k > 0;
                long b = product.b().address(k);
                for (int i = 0; i < c.rows(); i += TILE_ROWS) {
                    // The last tile reaches back over rows that are done, and what it gets for them is not added.
                    int top = Math.max(0, Math.min(i, c.rows() - TILE_ROWS));
                    long from = a.address(0) + top * aRow + k * aStep;
                    long to = accumulate ? terms : c.address(top);
                    if (c.rows() >= TILE_ROWS) {
                        sixRows(from, aRow, aStep, b, to, row, depth);
                    } else {
                        fewRows(c.rows(), from, aRow, aStep, b, to, row, depth);
                    }
                    if (accumulate) {
                        long bytes = Math.min(TILE_ROWS, c.rows() - i) * row;
                        VectorKernels.addScaled(c.address(i), terms + (i - top) * row, 1, c.address(i), bytes);
                    }
                }
            }
        }
    }

    private static void sixRows(long a, long aRow, long aStep, long b, long c, long row, int depth) {
        long at = 0;
        for (; MANY_REGISTERS && at + 4 * BYTES <= row; at += 4 * BYTES) {
            VectorTiles.tile6x4(a, aRow, aStep, b + at, c + at, row, depth);
        }
        if (MANY_REGISTERS && at + 3 * BYTES == row) {
            VectorTiles.tile6x3(a, aRow, aStep, b + at, c + at, row, depth);
            return;
        }
        for (; at + 2 * BYTES <= row; at += 2 * BYTES) {
            VectorTiles.tile6x2(a, aRow, aStep, b + at, c + at, row, depth);
        }
        if (at < row) {
            VectorTiles.tile6x1(a, aRow, aStep, b + at, c + at, row, depth);
        }
    }

    private static void fewRows(int rows, long a, long aRow, long aStep, long b, long c, long row, int depth) {
        for (int i = 0; i < rows; i++) {
            for (long at = 0; at < row; at += BYTES) {
                VectorTiles.tile1x1(a + i * aRow, aStep, b + at, c + i * row + at, row, depth);
            }
        }
    }
}
