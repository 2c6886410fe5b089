package dev.siafu.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.siafu.core.tensor.Dense;
import dev.siafu.core.tensor.DenseEngine;
import dev.siafu.core.tensor.Kernels;
import dev.siafu.core.tensor.Matrix;
import java.lang.foreign.Arena;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every engine against plain sums in double precision, on awkward shapes whose padding holds NaN. */
class DenseEnginesTest {
    private static final int[] SIZES = {1, 2, 5, 6, 7, 13, 16, 17, 41, 64, 100, 131, 300};
    private final Random random = new Random(3);

    @ParameterizedTest
    @EnumSource
    void productsAreRight(DenseEngine engine) {
        Dense dense = engine.load();
        assertThat(dense.engine()).isEqualTo(engine);
        check(dense, 1);
    }

    @Test
    void productsThatSkipZerosAreRight() {
        try (Arena scratch = Arena.ofConfined()) {
            Dense dense = Kernels.best().skippingZeros(DenseEngine.OPENBLAS.load(), scratch);
            assertThat(check(dense, 0.15)).as("products that skipped").isGreaterThan(10);
            assertThat(check(dense, 1)).as("full products that skipped").isZero();
        }
    }

    /** Returns how many of them skipped zeros. */
    private int check(Dense dense, double density) {
        int skipping = 0;
        for (int trial = 0; trial < 150; trial++) {
            try (Arena arena = Arena.ofConfined()) {
                int rows = size();
                int depth = size();
                int columns = size();
                boolean transpose = random.nextBoolean();
                Matrix a = transpose ? random(arena, depth, rows) : random(arena, rows, depth);
                for (int i = 0; i < rows * depth; i++) {
                    if (random.nextDouble() >= density) {
                        a.set(i / a.columns(), i % a.columns(), 0);
                    }
                }
                skipping += dense.skipsZeros(a, columns) ? 1 : 0;
                var product = new Dense.Product(
                        a,
                        transpose,
                        random(arena, depth, columns),
                        random.nextBoolean(),
                        random(arena, rows, columns));
                float[] expected = onPaper(product);
                dense.compute(product);
                float[] actual = new float[rows * columns];
                product.c().read(actual, 0);
                assertThat(actual).as("%s", product).containsExactly(expected, within(2e-7f * (depth + 4)));
            }
        }
        return skipping;
    }

    private static float[] onPaper(Dense.Product product) {
        int columns = product.c().columns();
        float[] result = new float[product.c().rows() * columns];
        for (int at = 0; at < result.length; at++) {
            int i = at / columns;
            double sum = product.accumulate() ? product.c().get(i, at % columns) : 0;
            for (int k = 0; k < product.depth(); k++) {
                double left = product.transposeA()
                        ? product.a().get(k, i)
                        : product.a().get(i, k);
                sum += left * product.b().get(k, at % columns);
            }
            result[at] = (float) sum;
        }
        return result;
    }

    private int size() {
        return SIZES[random.nextInt(SIZES.length)];
    }

    private Matrix random(Arena arena, int rows, int columns) {
        Matrix matrix = Matrix.allocate(arena, rows + 2, columns).slice(1, rows);
        matrix.data().fill((byte) -1);
        for (int i = 0; i < rows * columns; i++) {
            matrix.set(i / columns, i % columns, random.nextFloat(-1, 1));
        }
        return matrix;
    }
}
