package dev.siafu.core.tensor;

import static dev.siafu.core.tensor.Lanes.ADDRESS_BITS;
import static dev.siafu.core.tensor.Lanes.BYTES;
import static dev.siafu.core.tensor.Lanes.FLOATS;
import static dev.siafu.core.tensor.Lanes.MEMORY;
import static dev.siafu.core.tensor.Lanes.ORDER;
import static dev.siafu.core.tensor.Lanes.STRIDE_BITS;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import java.lang.foreign.ValueLayout;
import jdk.incubator.vector.FloatVector;

/**
 * {@code c = a·b} for a tile of so many rows by so many vectors, which stays in registers meanwhile. Each
 * element adds its terms in order, so the tile's shape never changes a bit.
 *
 * <p>Java has no arrays of registers, so each shape is written out.
 * Sums that start from a constant vector stay on the heap too. So run the benchmark after any change here.
 */
final class VectorTiles {
    private static final ValueLayout.OfFloat FLOAT = ValueLayout.JAVA_FLOAT_UNALIGNED;

    private VectorTiles() {}

    // spotless:off
    static void tile6x4(long a, long aRow, long aStep, long b, long c, long row, int depth) {
        FloatVector c00 = broadcast(FLOATS, 0f), c01 = broadcast(FLOATS, 0f), c02 = broadcast(FLOATS, 0f), c03 = broadcast(FLOATS, 0f);
        FloatVector c10 = broadcast(FLOATS, 0f), c11 = broadcast(FLOATS, 0f), c12 = broadcast(FLOATS, 0f), c13 = broadcast(FLOATS, 0f);
        FloatVector c20 = broadcast(FLOATS, 0f), c21 = broadcast(FLOATS, 0f), c22 = broadcast(FLOATS, 0f), c23 = broadcast(FLOATS, 0f);
        FloatVector c30 = broadcast(FLOATS, 0f), c31 = broadcast(FLOATS, 0f), c32 = broadcast(FLOATS, 0f), c33 = broadcast(FLOATS, 0f);
        FloatVector c40 = broadcast(FLOATS, 0f), c41 = broadcast(FLOATS, 0f), c42 = broadcast(FLOATS, 0f), c43 = broadcast(FLOATS, 0f);
        FloatVector c50 = broadcast(FLOATS, 0f), c51 = broadcast(FLOATS, 0f), c52 = broadcast(FLOATS, 0f), c53 = broadcast(FLOATS, 0f);
        long down = aRow & STRIDE_BITS, a0 = a & ADDRESS_BITS, a1 = a0 + down, a2 = a1 + down, a3 = a2 + down, a4 = a3 + down, a5 = a4 + down;
        for (int k = 0; k < depth; k++) {
            long along = k * (aStep & STRIDE_BITS), top = (b & ADDRESS_BITS) + k * (row & STRIDE_BITS);
            FloatVector b0 = fromMemorySegment(FLOATS, MEMORY, top, ORDER);
            FloatVector b1 = fromMemorySegment(FLOATS, MEMORY, top + BYTES, ORDER);
            FloatVector b2 = fromMemorySegment(FLOATS, MEMORY, top + 2 * BYTES, ORDER);
            FloatVector b3 = fromMemorySegment(FLOATS, MEMORY, top + 3 * BYTES, ORDER);
            FloatVector x = broadcast(FLOATS, MEMORY.get(FLOAT, a0 + along));
            c00 = x.fma(b0, c00); c01 = x.fma(b1, c01); c02 = x.fma(b2, c02); c03 = x.fma(b3, c03);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a1 + along));
            c10 = x.fma(b0, c10); c11 = x.fma(b1, c11); c12 = x.fma(b2, c12); c13 = x.fma(b3, c13);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a2 + along));
            c20 = x.fma(b0, c20); c21 = x.fma(b1, c21); c22 = x.fma(b2, c22); c23 = x.fma(b3, c23);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a3 + along));
            c30 = x.fma(b0, c30); c31 = x.fma(b1, c31); c32 = x.fma(b2, c32); c33 = x.fma(b3, c33);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a4 + along));
            c40 = x.fma(b0, c40); c41 = x.fma(b1, c41); c42 = x.fma(b2, c42); c43 = x.fma(b3, c43);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a5 + along));
            c50 = x.fma(b0, c50); c51 = x.fma(b1, c51); c52 = x.fma(b2, c52); c53 = x.fma(b3, c53);
        }
        long to = c & ADDRESS_BITS;
        c00.intoMemorySegment(MEMORY, to, ORDER);
        c01.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c02.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
        c03.intoMemorySegment(MEMORY, to + 3 * BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c10.intoMemorySegment(MEMORY, to, ORDER);
        c11.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c12.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
        c13.intoMemorySegment(MEMORY, to + 3 * BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c20.intoMemorySegment(MEMORY, to, ORDER);
        c21.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c22.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
        c23.intoMemorySegment(MEMORY, to + 3 * BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c30.intoMemorySegment(MEMORY, to, ORDER);
        c31.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c32.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
        c33.intoMemorySegment(MEMORY, to + 3 * BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c40.intoMemorySegment(MEMORY, to, ORDER);
        c41.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c42.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
        c43.intoMemorySegment(MEMORY, to + 3 * BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c50.intoMemorySegment(MEMORY, to, ORDER);
        c51.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c52.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
        c53.intoMemorySegment(MEMORY, to + 3 * BYTES, ORDER);
    }

    static void tile6x3(long a, long aRow, long aStep, long b, long c, long row, int depth) {
        FloatVector c00 = broadcast(FLOATS, 0f), c01 = broadcast(FLOATS, 0f), c02 = broadcast(FLOATS, 0f);
        FloatVector c10 = broadcast(FLOATS, 0f), c11 = broadcast(FLOATS, 0f), c12 = broadcast(FLOATS, 0f);
        FloatVector c20 = broadcast(FLOATS, 0f), c21 = broadcast(FLOATS, 0f), c22 = broadcast(FLOATS, 0f);
        FloatVector c30 = broadcast(FLOATS, 0f), c31 = broadcast(FLOATS, 0f), c32 = broadcast(FLOATS, 0f);
        FloatVector c40 = broadcast(FLOATS, 0f), c41 = broadcast(FLOATS, 0f), c42 = broadcast(FLOATS, 0f);
        FloatVector c50 = broadcast(FLOATS, 0f), c51 = broadcast(FLOATS, 0f), c52 = broadcast(FLOATS, 0f);
        long down = aRow & STRIDE_BITS, a0 = a & ADDRESS_BITS, a1 = a0 + down, a2 = a1 + down, a3 = a2 + down, a4 = a3 + down, a5 = a4 + down;
        for (int k = 0; k < depth; k++) {
            long along = k * (aStep & STRIDE_BITS), top = (b & ADDRESS_BITS) + k * (row & STRIDE_BITS);
            FloatVector b0 = fromMemorySegment(FLOATS, MEMORY, top, ORDER);
            FloatVector b1 = fromMemorySegment(FLOATS, MEMORY, top + BYTES, ORDER);
            FloatVector b2 = fromMemorySegment(FLOATS, MEMORY, top + 2 * BYTES, ORDER);
            FloatVector x = broadcast(FLOATS, MEMORY.get(FLOAT, a0 + along));
            c00 = x.fma(b0, c00); c01 = x.fma(b1, c01); c02 = x.fma(b2, c02);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a1 + along));
            c10 = x.fma(b0, c10); c11 = x.fma(b1, c11); c12 = x.fma(b2, c12);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a2 + along));
            c20 = x.fma(b0, c20); c21 = x.fma(b1, c21); c22 = x.fma(b2, c22);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a3 + along));
            c30 = x.fma(b0, c30); c31 = x.fma(b1, c31); c32 = x.fma(b2, c32);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a4 + along));
            c40 = x.fma(b0, c40); c41 = x.fma(b1, c41); c42 = x.fma(b2, c42);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a5 + along));
            c50 = x.fma(b0, c50); c51 = x.fma(b1, c51); c52 = x.fma(b2, c52);
        }
        long to = c & ADDRESS_BITS;
        c00.intoMemorySegment(MEMORY, to, ORDER);
        c01.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c02.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c10.intoMemorySegment(MEMORY, to, ORDER);
        c11.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c12.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c20.intoMemorySegment(MEMORY, to, ORDER);
        c21.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c22.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c30.intoMemorySegment(MEMORY, to, ORDER);
        c31.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c32.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c40.intoMemorySegment(MEMORY, to, ORDER);
        c41.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c42.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c50.intoMemorySegment(MEMORY, to, ORDER);
        c51.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        c52.intoMemorySegment(MEMORY, to + 2 * BYTES, ORDER);
    }

    static void tile6x2(long a, long aRow, long aStep, long b, long c, long row, int depth) {
        FloatVector c00 = broadcast(FLOATS, 0f), c01 = broadcast(FLOATS, 0f);
        FloatVector c10 = broadcast(FLOATS, 0f), c11 = broadcast(FLOATS, 0f);
        FloatVector c20 = broadcast(FLOATS, 0f), c21 = broadcast(FLOATS, 0f);
        FloatVector c30 = broadcast(FLOATS, 0f), c31 = broadcast(FLOATS, 0f);
        FloatVector c40 = broadcast(FLOATS, 0f), c41 = broadcast(FLOATS, 0f);
        FloatVector c50 = broadcast(FLOATS, 0f), c51 = broadcast(FLOATS, 0f);
        long down = aRow & STRIDE_BITS, a0 = a & ADDRESS_BITS, a1 = a0 + down, a2 = a1 + down, a3 = a2 + down, a4 = a3 + down, a5 = a4 + down;
        for (int k = 0; k < depth; k++) {
            long along = k * (aStep & STRIDE_BITS), top = (b & ADDRESS_BITS) + k * (row & STRIDE_BITS);
            FloatVector b0 = fromMemorySegment(FLOATS, MEMORY, top, ORDER);
            FloatVector b1 = fromMemorySegment(FLOATS, MEMORY, top + BYTES, ORDER);
            FloatVector x = broadcast(FLOATS, MEMORY.get(FLOAT, a0 + along));
            c00 = x.fma(b0, c00); c01 = x.fma(b1, c01);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a1 + along));
            c10 = x.fma(b0, c10); c11 = x.fma(b1, c11);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a2 + along));
            c20 = x.fma(b0, c20); c21 = x.fma(b1, c21);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a3 + along));
            c30 = x.fma(b0, c30); c31 = x.fma(b1, c31);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a4 + along));
            c40 = x.fma(b0, c40); c41 = x.fma(b1, c41);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a5 + along));
            c50 = x.fma(b0, c50); c51 = x.fma(b1, c51);
        }
        long to = c & ADDRESS_BITS;
        c00.intoMemorySegment(MEMORY, to, ORDER);
        c01.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c10.intoMemorySegment(MEMORY, to, ORDER);
        c11.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c20.intoMemorySegment(MEMORY, to, ORDER);
        c21.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c30.intoMemorySegment(MEMORY, to, ORDER);
        c31.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c40.intoMemorySegment(MEMORY, to, ORDER);
        c41.intoMemorySegment(MEMORY, to + BYTES, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c50.intoMemorySegment(MEMORY, to, ORDER);
        c51.intoMemorySegment(MEMORY, to + BYTES, ORDER);
    }

    static void tile6x1(long a, long aRow, long aStep, long b, long c, long row, int depth) {
        FloatVector c00 = broadcast(FLOATS, 0f);
        FloatVector c10 = broadcast(FLOATS, 0f);
        FloatVector c20 = broadcast(FLOATS, 0f);
        FloatVector c30 = broadcast(FLOATS, 0f);
        FloatVector c40 = broadcast(FLOATS, 0f);
        FloatVector c50 = broadcast(FLOATS, 0f);
        long down = aRow & STRIDE_BITS, a0 = a & ADDRESS_BITS, a1 = a0 + down, a2 = a1 + down, a3 = a2 + down, a4 = a3 + down, a5 = a4 + down;
        for (int k = 0; k < depth; k++) {
            long along = k * (aStep & STRIDE_BITS), top = (b & ADDRESS_BITS) + k * (row & STRIDE_BITS);
            FloatVector b0 = fromMemorySegment(FLOATS, MEMORY, top, ORDER);
            FloatVector x = broadcast(FLOATS, MEMORY.get(FLOAT, a0 + along));
            c00 = x.fma(b0, c00);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a1 + along));
            c10 = x.fma(b0, c10);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a2 + along));
            c20 = x.fma(b0, c20);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a3 + along));
            c30 = x.fma(b0, c30);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a4 + along));
            c40 = x.fma(b0, c40);
            x = broadcast(FLOATS, MEMORY.get(FLOAT, a5 + along));
            c50 = x.fma(b0, c50);
        }
        long to = c & ADDRESS_BITS;
        c00.intoMemorySegment(MEMORY, to, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c10.intoMemorySegment(MEMORY, to, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c20.intoMemorySegment(MEMORY, to, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c30.intoMemorySegment(MEMORY, to, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c40.intoMemorySegment(MEMORY, to, ORDER);
        to = (to + row) & ADDRESS_BITS;
        c50.intoMemorySegment(MEMORY, to, ORDER);
    }

    static void tile1x1(long a, long aStep, long b, long c, long row, int depth) {
        FloatVector c00 = broadcast(FLOATS, 0f);
        long a0 = a & ADDRESS_BITS;
        for (int k = 0; k < depth; k++) {
            long along = k * (aStep & STRIDE_BITS), top = (b & ADDRESS_BITS) + k * (row & STRIDE_BITS);
            FloatVector b0 = fromMemorySegment(FLOATS, MEMORY, top, ORDER);
            FloatVector x = broadcast(FLOATS, MEMORY.get(FLOAT, a0 + along));
            c00 = x.fma(b0, c00);
        }
        long to = c & ADDRESS_BITS;
        c00.intoMemorySegment(MEMORY, to, ORDER);
    }
    // spotless:on
}
