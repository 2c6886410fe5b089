package dev.siafu.core.tensor;

import static dev.siafu.core.tensor.Lanes.BYTES;
import static dev.siafu.core.tensor.Lanes.FLOATS;
import static dev.siafu.core.tensor.Lanes.load;
import static dev.siafu.core.tensor.Lanes.store;
import static dev.siafu.core.tensor.Lanes.vectorAt;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LT;

import jdk.incubator.vector.FloatVector;

/**
 * The edge softmax and its weighted sums, for one vertex.
 *
 * <p>Fast because rows are {@linkplain Heads interleaved}: an edge's weights for all heads are one vector, made by one
 * exponential, and that vector multiplies the whole row with no shuffle and no sum across lanes. The weights of a batch
 * of edges live in the first-level cache and nowhere else. The price is that with fewer heads than lanes, several lanes
 * work out the same weight. Each loop has a method of its own, for the reason that {@link VectorKernels} gives.
 */
final class VectorAttention {
    static final int BATCH = 64;

    private static final int LANES = FLOATS.length();

    /** Products with smaller weights could be subnormal, which many processors handle very slowly. */
    private static final float NEGLIGIBLE = 1e-18f;

    /** At [log₂ period][lane], that lane's head. */
    private static final float[][] HEAD_OF_LANE = new float[Integer.SIZE - 1][LANES];

    static {
        for (int log = 0; log < HEAD_OF_LANE.length; log++) {
            for (int lane = 0; lane < LANES; lane++) {
                HEAD_OF_LANE[log][lane] = lane % (1 << log);
            }
        }
    }

    private final AttentionEdges edges;
    private final Heads heads;
    private final float[] headOfLane;
    /** The first of the heads that fit in one vector. */
    private final int firstHead;
    // A vector per edge of the batch.
    private final long weights;
    private final long slopes;

    private VectorAttention(AttentionEdges edges, int firstHead) {
        this.edges = edges;
        this.heads = edges.heads;
        this.headOfLane = HEAD_OF_LANE[Integer.numberOfTrailingZeros(heads.period())];
        this.firstHead = firstHead;
        this.weights = edges.scratch.address(0);
        this.slopes = edges.scratch.address(BATCH);
    }

    static void findLargest(AttentionEdges edges) {
        for (int head = 0; head < edges.heads.count(); head += LANES) {
            new VectorAttention(edges, head).findLargest();
        }
    }

    static void attend(AttentionEdges edges) {
        edges.rowSums.clear();
        edges.totals.clear();
        for (int head = 0; head < edges.heads.count(); head += LANES) {
            var pass = new VectorAttention(edges, head);
            for (int from = 0; from < edges.size; from += BATCH) {
                pass.attend(from, Math.min(BATCH, edges.size - from));
            }
        }
    }

    private void findLargest() {
        FloatVector lanes = FloatVector.fromArray(FLOATS, headOfLane, 0);
        FloatVector largest = FloatVector.broadcast(FLOATS, Float.NEGATIVE_INFINITY);
        for (int e = 0; e < edges.size; e++) {
            int column = edges.scoreColumns[e] + firstHead;
            largest = lanes.add((float) column)
                    .selectFrom(load(vectorAt(edges.senders, edges.senderRows[e], column)))
                    .max(largest);
        }
        store(largest, vectorAt(edges.largest, 0, firstHead));
    }

    private void attend(int from, int count) {
        score(from, count);
        VectorKernels.expMinus(weights, 1, 0, weights, count * BYTES);
        addTotals(from, count);
        if (edges.mask != null) {
            for (int i = 0; i < count; i++) {
                long at = weights + i * BYTES;
                VectorKernels.dropout(
                        edges.mask, edges.maskKeys[from + i], firstHead, heads.period() - 1, at, at, BYTES);
            }
        }
        addRows(from, count);
    }

    /** Leaves each edge's exponents in the place of its weights. */
    private void score(int from, int count) {
        FloatVector lanes = FloatVector.fromArray(FLOATS, headOfLane, 0);
        int half = AttentionEdges.halfColumn(heads) + firstHead;
        int largest = AttentionEdges.largestColumn(heads) + firstHead;
        for (int i = 0; i < count; i++) {
            int column = edges.scoreColumns[from + i] + firstHead;
            long ofSender = vectorAt(edges.senders, edges.senderRows[from + i], column);
            long ofReceiver = vectorAt(edges.receivers, edges.receiverRows[from + i], half);
            long ofLargest = vectorAt(edges.receivers, edges.receiverRows[from + i], largest);
            FloatVector s = lanes.add((float) column).selectFrom(load(ofSender));
            FloatVector score = s.add(lanes.add((float) half).selectFrom(load(ofReceiver)));
            FloatVector slope =
                    FloatVector.broadcast(FLOATS, AttentionEdges.LEAK).blend(1f, score.compare(GT, 0f));
            store(slope, slopes + i * BYTES);
            store(score.mul(slope).sub(lanes.add((float) largest).selectFrom(load(ofLargest))), weights + i * BYTES);
        }
    }

    private void addTotals(int from, int count) {
        int term = AttentionEdges.termColumn(heads) + firstHead;
        FloatVector lanes = FloatVector.fromArray(FLOATS, headOfLane, 0).add((float) term);
        long plainAt = vectorAt(edges.totals, 0, firstHead);
        long slopedAt = vectorAt(edges.totals, 1, firstHead);
        FloatVector plain = load(plainAt);
        FloatVector sloped = load(slopedAt);
        for (int i = 0; i < count; i++) {
            long ofTerm = vectorAt(edges.receivers, edges.receiverRows[from + i], term);
            FloatVector weight = load(weights + i * BYTES);
            weight = weight.blend(0f, weight.compare(LT, NEGLIGIBLE));
            store(weight, weights + i * BYTES);
            plain = weight.add(plain);
            sloped = weight.mul(load(slopes + i * BYTES))
                    .mul(lanes.selectFrom(load(ofTerm)))
                    .add(sloped);
        }
        store(plain, plainAt);
        store(sloped, slopedAt);
    }

    /** In strips of columns, whose sums stay in registers. A strip has those vectors of a row that hold these heads. */
    private void addRows(int from, int count) {
        long step = (long) Math.max(LANES, heads.period()) * Float.BYTES;
        long end = (long) heads.interleavedWidth() * Float.BYTES;
        long at = (long) firstHead * Float.BYTES;
        for (; at + 3 * step < end; at += 4 * step) {
            addStrip4(from, count, at, step);
        }
        for (; at < end; at += step) {
            addStrip1(from, count, at);
        }
    }

    private void addStrip4(int from, int count, long at, long step) {
        int[] rows = edges.summedRows();
        long base = edges.summedMatrix().address(0) + at,
                rowBytes = edges.summedMatrix().rowBytes();
        long plain = edges.rowSums.address(0) + at, sloped = edges.rowSums.address(1) + at;
        FloatVector p0 = load(plain), s0 = load(sloped);
        FloatVector p1 = load(plain + step), s1 = load(sloped + step);
        FloatVector p2 = load(plain + 2 * step), s2 = load(sloped + 2 * step);
        FloatVector p3 = load(plain + 3 * step), s3 = load(sloped + 3 * step);
        for (int i = 0; i < count; i++) {
            long row = base + rows[from + i] * rowBytes;
            FloatVector weight = load(weights + i * BYTES), slopedWeight = weight.mul(load(slopes + i * BYTES));
            FloatVector x0 = load(row);
            FloatVector x1 = load(row + step);
            FloatVector x2 = load(row + 2 * step);
            FloatVector x3 = load(row + 3 * step);
            p0 = x0.fma(weight, p0);
            s0 = x0.fma(slopedWeight, s0);
            p1 = x1.fma(weight, p1);
            s1 = x1.fma(slopedWeight, s1);
            p2 = x2.fma(weight, p2);
            s2 = x2.fma(slopedWeight, s2);
            p3 = x3.fma(weight, p3);
            s3 = x3.fma(slopedWeight, s3);
        }
        store(p0, plain);
        store(s0, sloped);
        store(p1, plain + step);
        store(s1, sloped + step);
        store(p2, plain + 2 * step);
        store(s2, sloped + 2 * step);
        store(p3, plain + 3 * step);
        store(s3, sloped + 3 * step);
    }

    private void addStrip1(int from, int count, long at) {
        int[] rows = edges.summedRows();
        long base = edges.summedMatrix().address(0) + at,
                rowBytes = edges.summedMatrix().rowBytes();
        long plain = edges.rowSums.address(0) + at, sloped = edges.rowSums.address(1) + at;
        FloatVector p0 = load(plain), s0 = load(sloped);
        for (int i = 0; i < count; i++) {
            long row = base + rows[from + i] * rowBytes;
            FloatVector weight = load(weights + i * BYTES), slopedWeight = weight.mul(load(slopes + i * BYTES));
            FloatVector x0 = load(row);
            p0 = x0.fma(weight, p0);
            s0 = x0.fma(slopedWeight, s0);
        }
        store(p0, plain);
        store(s0, sloped);
    }
}
